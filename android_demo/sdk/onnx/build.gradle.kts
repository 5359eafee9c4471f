dependencies {
    api(project(":android"))
    // The Android archive's Java API, in the jar of an earlier release.
    compileOnly(libs.onnxruntime.desktop)
    "phoneOnly"(libs.onnxruntime.android)
}
