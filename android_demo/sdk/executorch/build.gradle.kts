val archive = configurations.create("executorchArchive") { isTransitive = false }

dependencies {
    api(project(":android"))
    "phoneOnly"(libs.executorch.android)

    if (providers.gradleProperty("desktop").isPresent) {
        compileOnly(project(":desktop-executorch"))
    } else {
        archive("${libs.executorch.android.get()}@aar")
        val unpack = tasks.register<Sync>("unpackExecutorch") {
            from(provider { zipTree(archive.singleFile) }) { include("classes.jar") }
            into(layout.buildDirectory.dir("executorch"))
        }
        compileOnly(files(unpack.map { it.destinationDir.resolve("classes.jar") }))
    }
}
