// The manifest of onnxruntime-android 1.32 starts its telemetry before any of an app's code, and
// asks for the network. A manifest of ours could only remove those permissions from all of an app's
// libraries. So this archive holds the runtime's code, unchanged, in place of depending on it.
val runtime = configurations.create("onnxruntime") { isTransitive = false }
val unpacked = layout.buildDirectory.dir("onnxruntime").get().asFile
val unpack = tasks.register<Sync>("unpackRuntime") {
    from(provider { zipTree(runtime.singleFile) }) { include("classes.jar", "jni/**") }
    into(unpacked)
    rename("classes.jar", "onnxruntime.jar")
}

tasks.named("preBuild") { dependsOn(unpack) }

android {
    defaultConfig.consumerProguardFiles("consumer-rules.pro")
    sourceSets.named("main") { jniLibs.directories += "$unpacked/jni" }
}

dependencies {
    runtime("${libs.onnxruntime.android.get()}@aar")
    api(project(":sdk:android"))
    api(files("$unpacked/onnxruntime.jar").builtBy(unpack))
}
