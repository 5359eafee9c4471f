plugins {
    alias(libs.plugins.kotlin.serialization)
}

dependencies {
    implementation(libs.serialization.json)

    testImplementation(kotlin("test"))
    testImplementation(libs.junit)
    testImplementation(libs.jqwik)
    // The engines that ship, on desktop builds of their runtimes.
    testImplementation(project(":executorch")) { isTransitive = false }
    testImplementation(project(":onnx")) { isTransitive = false }
    testRuntimeOnly(project(":desktop-executorch"))
    testRuntimeOnly(libs.onnxruntime.desktop)
}

tasks.test {
    useJUnitPlatform()
    val written = layout.buildDirectory.dir("written")
    outputs.dir(written)
    systemProperty("edgecase.written", written.get().asFile)
    val stored = file("../../../tests/stored")
    inputs.dir(stored)
    systemProperty("edgecase.stored", stored)
    systemProperty("edgecase.executorch", libs.versions.executorch.get())
    doFirst { written.get().asFile.deleteRecursively() }
}
