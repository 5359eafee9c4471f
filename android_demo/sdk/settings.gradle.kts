pluginManagement {
    repositories.mavenCentral()
}

dependencyResolutionManagement {
    repositories.mavenCentral()
    repositories.google()
    versionCatalogs.create("libs") { from(files("../gradle/libs.versions.toml")) }
}

rootProject.name = "edge-case-sdk"

include(":core", ":android", ":executorch", ":onnx")

include(":desktop-executorch")
project(":desktop-executorch").projectDir = file("../desktop/executorch")

// The first shares the app's sources, which an IDE would otherwise see twice.
if (providers.gradleProperty("desktop").isPresent) {
    include(":desktop-app")
    project(":desktop-app").projectDir = file("../desktop/app")
    include(":desktop-manifests")
    project(":desktop-manifests").projectDir = file("../desktop/manifests")
}
