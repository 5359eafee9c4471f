import org.jetbrains.kotlin.gradle.dsl.JvmTarget

plugins {
    alias(libs.plugins.kotlin.jvm)
}

java.targetCompatibility = JavaVersion.VERSION_1_8
java.sourceCompatibility = JavaVersion.VERSION_1_8
kotlin.compilerOptions.jvmTarget = JvmTarget.JVM_1_8

tasks.register<Exec>("compileShim") {
    description = "Builds the JNI shim over the libraries of the executorch wheel."
    val shim = file("../../../tests/shim")
    val library = layout.buildDirectory.file("shim/libexecutorch_shim.so").get().asFile
    val wheel = providers.environmentVariable("EDGE_CASE_EXECUTORCH_WHEEL")
    val jdk = System.getProperty("java.home")
    inputs.dir(shim)
    inputs.property("wheel", wheel)
    outputs.file(library)
    executable = "$shim/build.sh"
    argumentProviders.add(CommandLineArgumentProvider { listOf(wheel.get(), "$library", jdk) })
}
