import org.jetbrains.kotlin.gradle.dsl.JvmTarget

plugins {
    alias(libs.plugins.kotlin.serialization)
}

// Android 9 has little of Java's library beyond Java 8.
tasks.withType<JavaCompile>().configureEach { options.release = 8 }
kotlin.compilerOptions {
    jvmTarget = JvmTarget.JVM_1_8
    freeCompilerArgs.add("-Xjdk-release=8")
}

java.withSourcesJar()

// The engines are plain Kotlin, but a JVM project cannot depend on their Android archives.
kotlin.sourceSets.test {
    kotlin.srcDirs("../executorch/src/main/kotlin", "../onnx/src/main/kotlin")
}

dependencies {
    api(libs.coroutines.core)
    implementation(libs.serialization.json)

    testImplementation(kotlin("test"))
    testImplementation(libs.junit)
    testImplementation(libs.jqwik)
    testImplementation(project(":desktop:executorch"))
    testImplementation(libs.onnxruntime.desktop)
}

tasks.test {
    useJUnitPlatform()
    val written = layout.buildDirectory.dir("written")
    outputs.dir(written)
    systemProperty("edgecase.written", written.get().asFile)
    systemProperty("edgecase.executorch", libs.versions.executorch.get())
    doFirst { written.get().asFile.deleteRecursively() }
}
