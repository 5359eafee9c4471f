import org.gradle.api.tasks.testing.logging.TestExceptionFormat
import org.jetbrains.kotlin.gradle.dsl.JvmTarget
import org.jetbrains.kotlin.gradle.dsl.KotlinJvmProjectExtension

plugins {
    alias(libs.plugins.kotlin.jvm) apply false
    alias(libs.plugins.kotlin.serialization) apply false
}

val aars = listOf(project(":android"), project(":executorch"), project(":onnx"))
val published = aars + project(":core")

subprojects {
    apply(plugin = "org.jetbrains.kotlin.jvm")
    group = "edgecase"
    version = "0.1.0"

    // Android 9 has little of Java's library beyond Java 8.
    tasks.withType<JavaCompile>().configureEach { options.release = 8 }
    configure<KotlinJvmProjectExtension> {
        compilerOptions.allWarningsAsErrors = true
        compilerOptions.jvmTarget = JvmTarget.JVM_1_8
        compilerOptions.freeCompilerArgs.add("-Xjdk-release=8")
    }

    // What only a phone can load: passed on to apps, and never resolved here.
    val phoneOnly = configurations.dependencyScope("phoneOnly")
    configurations.named("runtimeElements") { extendsFrom(phoneOnly.get()) }

    tasks.withType<Test>().configureEach {
        val shim = project(":desktop-executorch").layout.buildDirectory.dir("shim")
        val fixtures = providers.environmentVariable("EDGE_CASE_FIXTURES")
        inputs.files(shim, fixtures)
        dependsOn(":desktop-executorch:compileShim")
        systemProperty("java.library.path", shim.get().asFile)
        environment("ORT_DISABLE_TELEMETRY", "1")
        maxHeapSize = "2g"
        testLogging {
            events("passed", "skipped", "failed")
            exceptionFormat = TestExceptionFormat.FULL
        }
    }
}

configure(published) {
    apply(plugin = "maven-publish")
    configure<KotlinJvmProjectExtension> { explicitApi() }
    configure<JavaPluginExtension> { withSourcesJar() }
    configure<PublishingExtension> {
        repositories.maven(rootProject.layout.buildDirectory.dir("repository"))
        publications.create<MavenPublication>("sdk") { from(components["java"]) }
    }
}

// With no resources, an AAR is a zip of classes and a manifest, so this needs no Android SDK.
configure(aars) {
    val aar = tasks.register<Zip>("aar") {
        description = "Packs the Android archive."
        archiveExtension = "aar"
        destinationDirectory = layout.buildDirectory.dir("libs")
        from(tasks.named("jar")) { rename { "classes.jar" } }
        from("AndroidManifest.xml", "proguard.txt", rootProject.file("aar/R.txt"))
    }
    // Gradle's own metadata would name the jar. The POM says all that an app needs.
    tasks.withType<GenerateModuleMetadata>().configureEach { enabled = false }
    configure<PublishingExtension> {
        publications.named<MavenPublication>("sdk") {
            setArtifacts(listOf(aar, tasks.named("sourcesJar")))
            pom.packaging = "aar"
        }
    }
}
