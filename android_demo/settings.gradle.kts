pluginManagement {
    repositories {
        mavenCentral()
        google()
    }
}

dependencyResolutionManagement {
    repositories {
        mavenCentral()
        google()
    }
}

rootProject.name = "edge-case"

include(":app", ":sdk:core", ":sdk:android", ":sdk:camerax", ":sdk:executorch", ":sdk:onnx")
include(":checks", ":desktop:executorch", ":desktop:platform")
