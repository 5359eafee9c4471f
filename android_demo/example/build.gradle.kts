plugins {
    id("com.android.application") version "9.0.0"
}

android {
    namespace = "example.things"
    compileSdk = 35

    defaultConfig {
        minSdk = 28
        targetSdk = 35
        ndk.abiFilters += "arm64-v8a"
    }

    buildTypes.named("release") {
        isMinifyEnabled = true
        proguardFiles(getDefaultProguardFile("proguard-android-optimize.txt"))
        signingConfig = signingConfigs["debug"]
    }

    lint.checkReleaseBuilds = false
}

dependencies {
    implementation("edgecase:onnx:0.1.0")
    implementation("org.jetbrains.kotlinx:kotlinx-coroutines-android:1.10.2")
}
