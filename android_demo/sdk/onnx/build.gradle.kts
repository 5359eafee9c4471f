dependencies {
    api(project(":android"))
    // The same Java API as the Android archive's, in a jar.
    compileOnly(libs.onnxruntime.desktop)
    "phoneOnly"(libs.onnxruntime.android)
}
