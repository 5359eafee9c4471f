plugins {
    alias(libs.plugins.android.application)
}

android {
    namespace = "edgecase.demo"
    compileSdk = 35

    defaultConfig {
        minSdk = 29
        targetSdk = 35
        versionCode = 1
        versionName = "0.1.0"
        // ExecuTorch has no 32-bit libraries.
        ndk.abiFilters += listOf("arm64-v8a", "x86_64")
    }

    // Debuggable code is slower, so benchmarks need a release build that installs with no key.
    buildTypes.getByName("release").signingConfig = signingConfigs.getByName("debug")
}

dependencies {
    // One engine is enough for an app. This one has both, to benchmark them.
    implementation("edgecase:executorch:0.1.0")
    implementation("edgecase:onnx:0.1.0")
}
