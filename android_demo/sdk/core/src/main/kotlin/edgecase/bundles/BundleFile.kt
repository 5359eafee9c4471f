package edgecase

import edgecase.storage.requireSha256
import edgecase.storage.sha256
import java.io.File
import kotlinx.serialization.Serializable

/** A file of the bundle. */
@Serializable
public data class BundleFile(val path: String, val bytes: Long, val sha256: String) {
    init {
        requireInsideBundle(path)
        requireSha256(sha256)
    }

    /** The file in [folder], if it is as it was exported. */
    internal fun verify(folder: File): File {
        val file = folder.resolve(path)
        val problem = problemIn(folder) ?: return file
        throw DamagedFile("$file $problem. Copy or export the bundle again.")
    }

    internal fun problemIn(folder: File): String? {
        val file = folder.resolve(path)
        return when {
            !file.isFile -> "is missing"
            file.length() != bytes -> "has ${file.length()} bytes, not $bytes"
            sha256(file) != sha256 -> "was altered: its SHA-256 hash is not the manifest's"
            else -> null
        }
    }
}

private val PLAIN_NAME = Regex("[A-Za-z0-9_][A-Za-z0-9_.-]*")

internal fun requireInsideBundle(path: String) = require(path.split('/').all(PLAIN_NAME::matches)) {
    "'$path' points outside the bundle's folder, or is not a plain path"
}
