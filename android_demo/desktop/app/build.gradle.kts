import org.jetbrains.kotlin.gradle.dsl.KotlinJvmProjectExtension

// The app without Android's Gradle plugin: aapt2 links its resources, and Robolectric runs it.

val app = file("../../app/src/main")
val out = layout.buildDirectory.dir("android").get().asFile
val framework = configurations.create("robolectricFramework")

// Robolectric needs a newer Java than the one that the app is compiled for.
java.disableAutoTargetJvm()

dependencies {
    compileOnly(libs.android15)
    implementation(project(":executorch"))
    implementation(project(":onnx"))
    runtimeOnly(project(":desktop-executorch"))
    runtimeOnly(libs.onnxruntime.desktop)

    framework(libs.android15.instrumented)
    testImplementation(libs.android15)
    testImplementation(kotlin("test-junit"))
    // These are only in Google's repository. The tests have stand-ins for the little that is used.
    testImplementation(libs.robolectric) {
        exclude("androidx.test")
        exclude("androidx.test.espresso")
    }
}

configurations.named("implementation") {
    exclude(module = "executorch-android")
    exclude(module = "onnxruntime-android")
}

val linkResources = tasks.register<Exec>("linkResources") {
    val bundle = providers.environmentVariable("EDGE_CASE_FIXTURES").get() + "/bundle"
    val script = file("link.sh")
    inputs.files(script, "$app/res", "$app/AndroidManifest.xml", bundle)
    outputs.dir(out)
    commandLine(script, app, bundle, out)
}

configure<KotlinJvmProjectExtension> {
    sourceSets["main"].kotlin.srcDir("$app/kotlin")
}

sourceSets.main { java.srcDir(files("$out/java").builtBy(linkResources)) }

sourceSets.test { resources.srcDir(files("$out/robolectric").builtBy(linkResources)) }

tasks.test {
    inputs.files(linkResources)
    systemProperty("robolectric.offline", true)
    systemProperty("robolectric.graphicsMode", "NATIVE")
    systemProperty("robolectric.conscryptMode", "OFF")
    jvmArgs(listOf("io", "lang").map { "--add-opens=java.base/java.$it=ALL-UNNAMED" })
    jvmArgs("--add-opens=java.base/jdk.internal.access=ALL-UNNAMED")
    doFirst { systemProperty("robolectric.dependency.dir", framework.singleFile.parent) }
}
