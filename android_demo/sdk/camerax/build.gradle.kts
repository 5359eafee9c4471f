dependencies {
    api(project(":sdk:android"))
    api(libs.camera.core)
}
