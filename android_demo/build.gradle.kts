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
            events("passed", "skipped", "failed")
            exceptionFormat = TestExceptionFormat.FULL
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
    tasks.withType<Test>().configureEach {
        dependsOn(":desktop:executorch:compileShim")
        inputs.files(shim, providers.environmentVariable("EDGE_CASE_FIXTURES"))
        systemProperty("java.library.path", shim.get().asFile)
        environment("ORT_DISABLE_TELEMETRY", "1")
    }
}
