plugins {
    alias(libs.plugins.kotlin.jvm)
}

val framework = configurations.create("framework")

dependencies {
    implementation(libs.asm)
    framework(libs.android15)
}

tasks.register<JavaExec>("makeSdk") {
    description = "Writes the least of an Android SDK that the Android Gradle plugin accepts."
    val sdk = layout.buildDirectory.dir("sdk").get().asFile
    classpath = sourceSets.main.get().runtimeClasspath
    mainClass = "MakeSdkKt"
    inputs.files(framework)
    outputs.dirs(sdk.resolve("platforms"), sdk.resolve("build-tools"))
    argumentProviders.add(CommandLineArgumentProvider { listOf(framework.asPath, "$sdk") })
}
