pluginManagement {
    repositories {
        mavenCentral()
        google()
    }
}

dependencyResolutionManagement {
    repositories {
        exclusiveContent {
            forRepository { maven("../sdk/build/repository") }
            filter { includeGroup("edgecase") }
        }
        mavenCentral()
        google()
    }
}

rootProject.name = "example"
