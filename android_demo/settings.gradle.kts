pluginManagement {
    repositories {
        google()
        mavenCentral()
    }
}

dependencyResolutionManagement {
    repositories {
        google()
        mavenCentral()
    }
}

rootProject.name = "edge-case-demo"

// The app names the SDK by its coordinates, as any app would. This builds them from source.
includeBuild("sdk")
include(":app")
