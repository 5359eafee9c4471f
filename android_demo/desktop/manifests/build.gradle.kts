// Android's own manifest merger, on ONNX Runtime's real archive and on ours.

val runtime = configurations.create("onnxruntimeArchive") { isTransitive = false }

// The merger needs a newer Java than the one that the SDK is compiled for.
java.disableAutoTargetJvm()

dependencies {
    runtime("${libs.onnxruntime.android.get()}@aar")
    testImplementation(libs.manifest.merger)
    testImplementation(libs.android.tools)
    testImplementation(kotlin("test-junit"))
}

tasks.test {
    val sources = mapOf(
        "runtime" to runtime,
        "sdk" to files(project(":onnx").tasks.named("aar")),
        "app" to files("../../app/src/main/AndroidManifest.xml")
    )
    inputs.files(sources.values)
    doFirst { sources.forEach { (name, files) -> systemProperty(name, files.singleFile) } }
}
