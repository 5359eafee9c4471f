tasks.register<Exec>("compileShim") {
    description = "Builds the JNI shim over the libraries of the executorch wheel."
    val source = file("src/main/cpp/shim.cpp")
    val library = layout.buildDirectory.file("shim/libexecutorch_shim.so").get().asFile
    val wheel = providers.environmentVariable("EDGE_CASE_EXECUTORCH_WHEEL")
    val jdk = System.getProperty("java.home")
    inputs.file(source)
    inputs.property("wheel", wheel)
    outputs.file(library)
    executable = "g++"
    argumentProviders.add(
        CommandLineArgumentProvider {
            val root = wheel.get()
            val includes = listOf(
                "$jdk/include",
                "$jdk/include/linux",
                "$root/include",
                "$root/include/executorch/runtime/core/portable_type/c10"
            )
            // Backends and kernels register themselves, so nothing refers to their libraries.
            val parts = listOf("", "_backend_xnnpack", "_kernels_optimized", "_kernels_quantized")
            listOf("-std=c++17", "-shared", "-fPIC", "-DC10_USING_CUSTOM_GENERATED_MACROS") +
                includes.map { "-isystem$it" } +
                listOf("$source", "-o", "$library", "-L$root/lib", "-Wl,-rpath,$root/lib") +
                listOf("-Wl,--no-as-needed", "-lexecutorch_threadpool") +
                parts.map { "-lexecutorch$it" }
        }
    )
}
