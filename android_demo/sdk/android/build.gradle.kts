dependencies {
    api(project(":sdk:core"))
}
