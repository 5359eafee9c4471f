dependencies {
    api(project(":core"))
    // The oldest Android that the SDK runs on, so that a newer call does not compile.
    compileOnly(libs.android9)
}
