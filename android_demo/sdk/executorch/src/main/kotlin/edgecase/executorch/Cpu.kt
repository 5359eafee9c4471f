package edgecase.executorch

import edgecase.EngineUnavailable

/**
 * Refuses an Armv8.0 processor, such as a Cortex-A53 or A73, given the lines of `/proc/cpuinfo`.
 *
 * `executorch-android` 1.5.1 is reported to use Armv8.1's atomic instructions. Where they are
 * missing, the process would die of a signal that no app can catch.
 */
internal fun checkCpu(cpuinfo: List<String>) {
    // Only Arm's cores have this line.
    val cores = cpuinfo.filter { it.startsWith("Features") }
    if (cores.any { "atomics" !in it.split(' ') }) {
        throw EngineUnavailable(
            "ExecuTorch needs an Armv8.1 processor, and this device's is older. Use the ONNX " +
                "engine, edgecase:onnx, which runs on it."
        )
    }
}
