package edgecase

import edgecase.storage.requireSha256
import edgecase.storage.sha256
import java.io.ByteArrayOutputStream
import java.io.File
import java.io.InputStream
import java.io.OutputStream
import kotlinx.serialization.Serializable

/** A file of the bundle. */
@Serializable
@ConsistentCopyVisibility
public data class BundleFile internal constructor(
    val path: String,
    val bytes: Long,
    val sha256: String
) {
    init {
        requireInsideBundle(path)
        requireSha256(sha256)
    }

    internal fun isWholeIn(folder: File): Boolean = try {
        copy(folder, null)
        true
    } catch (_: DamagedFile) {
        false
    }

    /** The checked bytes of this file of the bundle in [folder]. */
    internal fun read(folder: File): ByteArray =
        ByteArrayOutputStream().also { copy(folder, it) }.toByteArray()

    /** Copies this file of the bundle in [folder], and refuses it unless it is as exported. */
    internal fun copy(folder: File, target: OutputStream?) {
        val file = folder.resolve(path)
        if (!file.isFile) refuse(file, "is missing")
        if (file.length() != bytes) refuse(file, "has ${file.length()} bytes, not $bytes")
        storageErrors("copy", file) { file.inputStream().use { copy(it, target, file) } }
    }

    /** It hashes the very bytes that [target] gets, since [source] may change meanwhile. */
    internal fun copy(source: InputStream, target: OutputStream?, name: Any) {
        val block = ByteArray(1 shl 16)
        val found = sha256 {
            for (length in generateSequence { source.read(block).takeIf { it >= 0 } }) {
                update(block, 0, length)
                target?.write(block, 0, length)
            }
        }
        if (found != sha256) refuse(name, "was altered: its SHA-256 hash is not the manifest's")
    }

    private fun refuse(name: Any, problem: String): Nothing =
        throw DamagedFile("$name $problem. Copy or export the bundle again.")
}

private val PLAIN_NAME = Regex("[A-Za-z0-9_][A-Za-z0-9_.-]*")

internal fun requireInsideBundle(path: String) = require(path.split('/').all(PLAIN_NAME::matches)) {
    "'$path' points outside the bundle's folder, or is not a plain path"
}
