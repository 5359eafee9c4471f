import com.android.build.api.dsl.LibraryExtension
import org.jetbrains.kotlin.gradle.dsl.KotlinBaseExtension

val repository = layout.buildDirectory.dir("repository")

subprojects {
    group = "edgecase"
    version = "0.1.0"

    val isJar = name == "core"
    apply(plugin = if (isJar) "org.jetbrains.kotlin.jvm" else "com.android.library")
    apply(plugin = "maven-publish")

    configure<KotlinBaseExtension> { explicitApi() }

    if (!isJar) {
        configure<LibraryExtension> {
            namespace = "edgecase.${project.name}"
            compileSdk = 35
            defaultConfig.minSdk = 28
            publishing.singleVariant("release") { withSourcesJar() }
        }
    }

    configure<PublishingExtension> {
        repositories.maven(repository)
        val publication = publications.create<MavenPublication>("sdk")
        components.matching { it.name == if (isJar) "java" else "release" }.all {
            publication.from(this)
        }
    }
}
