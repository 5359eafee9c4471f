package edgecase

import java.io.File
import java.nio.file.Files

/**
 * Runs [start] on a checked copy of [format]'s files, which loses its name once the engine has it.
 *
 * The runtimes' Java APIs take paths, and map the files. Weights that were overwritten under them
 * would give wrong answers or crash the process.
 */
internal fun <T> withPrivateCopy(folder: File, format: Format, start: (copy: File) -> T): T {
    // Android sets it to the app's cache folder.
    val temporary = File(System.getProperty("java.io.tmpdir"))
    val copy = storageErrors("copy the model to", temporary) {
        Files.createTempDirectory(temporary.toPath(), "edge-case-").toFile()
    }
    try {
        for (file in format.files) {
            val target = copy.resolve(file.path).apply { parentFile.mkdirs() }
            storageErrors("copy the model to", temporary) {
                target.outputStream().use { file.copy(folder, it) }
            }
        }
        return start(copy)
    } finally {
        copy.deleteRecursively()
    }
}
