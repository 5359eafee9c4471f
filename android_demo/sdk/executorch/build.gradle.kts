android.defaultConfig.consumerProguardFiles("consumer-rules.pro")

dependencies {
    api(project(":sdk:android"))
    implementation(libs.executorch.android)
    if (providers.gradleProperty("executorchStandIn").isPresent) {
        compileOnly(project(":desktop:executorch"))
    }
}
