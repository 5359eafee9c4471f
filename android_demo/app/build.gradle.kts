plugins {
    alias(libs.plugins.android.application)
    alias(libs.plugins.kotlin.compose)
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

    // The two install side by side, so that `edge-case bench` can compare them.
    flavorDimensions += "engine"
    productFlavors {
        create("executorch")
        create("onnx") { applicationIdSuffix = ".onnx" }
    }

    // `-Passets=FOLDER` takes each flavour's bundle from FOLDER/<flavour>, and not from `src`.
    providers.gradleProperty("assets").orNull?.let { folder ->
        for (name in productFlavors.names + "main") {
            sourceSets[name].assets.directories.apply { clear() }.add("$folder/$name")
        }
    }

    buildTypes.named("release") {
        isMinifyEnabled = true
        isShrinkResources = true
        proguardFiles(getDefaultProguardFile("proguard-android-optimize.txt"))
        // Debuggable code is slower, so benchmarks need a release build that installs with no key.
        signingConfig = signingConfigs["debug"]
    }

    buildFeatures.compose = true

    // The tests then share the release's compiled classes.
    testBuildType = "release"
    testOptions.unitTests.isIncludeAndroidResources = true

    lint {
        warningsAsErrors = true
        checkDependencies = true
        checkReleaseBuilds = false
        ignoreTestSources = true
        // These go by the date or ask other hosts for news, so they would fail an unchanged project.
        disable += listOf(
            "AndroidGradlePluginVersion",
            "GradleDependency",
            "NewerVersionAvailable",
            "OldTargetApi",
            "OutdatedLibrary",
            "PlaySdkIndexDeprecated",
            "PlaySdkIndexGenericIssues",
            "PlaySdkIndexNonCompliant",
            "PlaySdkIndexVulnerability",
            "RiskyLibrary"
        )
    }
}

val desktopRuntimes = configurations.create("desktopRuntimes") { isTransitive = false }
val lintTool = configurations.create("lintTool")
val robolectricFramework = configurations.create("robolectricFramework")

dependencies {
    "executorchImplementation"(project(":sdk:executorch"))
    "onnxImplementation"(project(":sdk:onnx"))
    implementation(project(":sdk:camerax"))

    implementation(platform(libs.compose.bom))
    implementation(libs.activity.compose)
    implementation(libs.camera.camera2)
    implementation(libs.camera.lifecycle)
    implementation(libs.camera.view)
    implementation(libs.compose.icons)
    implementation(libs.compose.material3)
    implementation(libs.coroutines.android)
    implementation(libs.lifecycle.runtime.compose)
    implementation(libs.lifecycle.viewmodel.compose)

    testImplementation(libs.androidx.test.core)
    testImplementation(libs.androidx.test.junit)
    testImplementation(libs.compose.test)
    testImplementation(libs.kotlin.test.junit)
    testImplementation(libs.mockito)
    testImplementation(libs.robolectric)
    testImplementation(libs.roborazzi.compose)
    testImplementation(libs.roborazzi.core)

    desktopRuntimes(project(":desktop:executorch"))
    desktopRuntimes(libs.onnxruntime.desktop)
    lintTool(libs.lint)
    robolectricFramework(libs.android15.instrumented)
}

tasks.withType<Test>().configureEach {
    inputs.files(desktopRuntimes, robolectricFramework)
    val samples = rootDir.resolve("build/samples")
    val screenshots = layout.buildDirectory.dir("screenshots").get().asFile
    inputs.dir(samples)
    outputs.dir(screenshots)
    systemProperty("edgecase.samples", samples)
    systemProperty("edgecase.screenshots", screenshots)
    systemProperty("roborazzi.test.record", true)
    systemProperty("robolectric.offline", true)
    systemProperty("robolectric.graphicsMode", "NATIVE")
    systemProperty("robolectric.conscryptMode", "OFF")
    jvmArgs(listOf("io", "lang").map { "--add-opens=java.base/java.$it=ALL-UNNAMED" })
    jvmArgs("--add-opens=java.base/jdk.internal.access=ALL-UNNAMED")
    doFirst {
        // Ahead of the phone's runtimes, whose native libraries cannot load here.
        classpath = desktopRuntimes + classpath
        systemProperty("robolectric.dependency.dir", robolectricFramework.singleFile.parent)
    }
}
