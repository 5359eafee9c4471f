import org.gradle.api.tasks.testing.logging.TestExceptionFormat
import org.jetbrains.kotlin.gradle.tasks.KotlinCompile

plugins {
    alias(libs.plugins.android.application) apply false
    alias(libs.plugins.android.library) apply false
    alias(libs.plugins.kotlin.compose) apply false
    alias(libs.plugins.kotlin.jvm) apply false
    alias(libs.plugins.kotlin.serialization) apply false
}

val executorch = libs.executorch.android.get().group

subprojects {
    tasks.withType<KotlinCompile>().configureEach { compilerOptions.allWarningsAsErrors = true }

    tasks.withType<Test>().configureEach {
        maxHeapSize = "2g"
        testLogging {
            events("skipped", "failed")
            exceptionFormat = TestExceptionFormat.FULL
        }
    }

    tasks.register("fetchLint") {
        description = "Downloads Android lint and what it reads, so that it can run with --offline."
        doLast {
            val needed = Regex("lintTool|(onnxR|r)eleaseLintChecksClasspath")
            for (configuration in configurations.filter { needed matches it.name }) {
                configuration.incoming
                    .artifactView { componentFilter { it is ModuleComponentIdentifier } }
                    .files.files
            }
        }
    }

    // For where ExecuTorch's artifact cannot be had. What is published still depends on it.
    if (providers.gradleProperty("executorchStandIn").isPresent) {
        configurations.named { it.endsWith("Classpath") }.configureEach { exclude(executorch) }
    }
}

// These tests run real inference, on desktop builds of the two runtimes.
configure(listOf(project(":app"), project(":sdk:core"))) {
    val shim = project(":desktop:executorch").layout.buildDirectory.dir("shim")
    val stored = rootProject.file("../tests/stored")
    tasks.withType<Test>().configureEach {
        dependsOn(":desktop:executorch:compileShim")
        inputs.files(shim, stored, providers.environmentVariable("EDGE_CASE_FIXTURES"))
        systemProperty("java.library.path", shim.get().asFile)
        systemProperty("edgecase.stored", stored)
        environment("ORT_DISABLE_TELEMETRY", "1")
    }
}
