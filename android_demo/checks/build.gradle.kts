// Tests of what is shipped: the published archives and the release APKs. `check.sh` builds those.

plugins {
    alias(libs.plugins.kotlin.jvm)
}

val onnxruntime = configurations.create("onnxruntime") { isTransitive = false }

dependencies {
    onnxruntime("${libs.onnxruntime.android.get()}@aar")
    testImplementation(libs.api.validator)
    testImplementation(libs.apksig)
    testImplementation(libs.asm)
    testImplementation(libs.commons.compress)
    testImplementation(libs.dexlib)
    testImplementation(libs.kotlin.metadata)
    testImplementation(libs.kotlin.test.junit)
}

tasks.test {
    doNotTrackState("It reads what other builds wrote.")
    workingDir = rootDir
    systemProperty("updateApi", providers.gradleProperty("updateApi").isPresent)
    doFirst { systemProperty("onnxruntime", onnxruntime.asPath) }
}
