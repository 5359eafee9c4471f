package edgecase.storage

import edgecase.DamagedFile
import edgecase.InvalidInput
import edgecase.Limits
import edgecase.UnsupportedVersion
import edgecase.storageErrors
import java.io.ByteArrayOutputStream
import java.io.File
import java.io.InputStream
import kotlinx.serialization.ExperimentalSerializationApi
import kotlinx.serialization.KSerializer
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonNamingStrategy

/** Refuses unknown keys and numbers that are not finite. */
@OptIn(ExperimentalSerializationApi::class)
internal val strictJson = Json {
    namingStrategy = JsonNamingStrategy.SnakeCase
    encodeDefaults = true
}

/** Reads a few keys of a document. It skips the rest without recursion, however deep that is. */
internal val partialJson = Json(strictJson) {
    ignoreUnknownKeys = true
    encodeDefaults = false
}

/** Reports what a parser or a record's own checks refuse as damage to [source]. */
internal inline fun <T> damageErrors(source: Any, block: () -> T): T = try {
    block()
} catch (error: IllegalArgumentException) {
    // The parser's later lines quote the document, which may hold someone's labels.
    throw DamagedFile("$source is damaged: ${error.message?.lines()?.first()?.trimEnd('.')}.")
} catch (error: InvalidInput) {
    throw DamagedFile("$source is damaged. ${error.message}", error)
}

/** What our stored documents have in common: strict keys, a version, a checksum and a [limit]. */
internal class Schema<T : Sealed>(
    private val kind: String,
    private val serializer: KSerializer<T>,
    private val limit: Int
) {
    val format = "edge-case-$kind"

    @Serializable
    private class Preamble(val format: String? = null, val formatVersion: Long? = null)

    /** The version is looked at first, so that a later release's file is not called damaged. */
    fun parse(text: String, source: Any): T = damageErrors(source) {
        val preamble = partialJson.decodeFromString(Preamble.serializer(), text)
        require(preamble.format == format) { "it is not part of an edge-case $kind" }
        val version = preamble.formatVersion ?: 0
        if (version > VERSION) {
            throw UnsupportedVersion(
                "$source has $kind format version $version, and this release reads up to " +
                    "version $VERSION. Upgrade edge-case."
            )
        }
        require(version > 0) { "it has no valid format version" }
        strictJson.decodeFromString(serializer, text).also { requireSha256(it.checksum) }
    }

    fun checkSize(source: Any, bytes: Number) = Limits.enforce(source, bytes, "bytes", limit)

    fun readBytes(file: File): ByteArray = storageErrors("read the $kind", file) {
        checkSize(file, file.length())
        file.readBytes()
    }

    fun readJson(file: File): T = decodeJson(readBytes(file), file)

    fun readJson(stream: InputStream, source: String): T {
        val collected = ByteArrayOutputStream()
        val block = ByteArray(DEFAULT_BUFFER_SIZE)
        while (true) {
            val length = stream.read(block)
            if (length < 0) return decodeJson(collected.toByteArray(), source)
            collected.write(block, 0, length)
            checkSize(source, collected.size())
        }
    }

    /** The text of a [record] whose checksum is still [UNSEALED]. */
    fun encode(record: T): String = strictJson.encodeToString(serializer, record)

    fun encodeJson(record: T): ByteArray {
        val data = "${encode(record)}\n".encodeToByteArray()
        return seal(data, covered = withoutWhitespace(data))
    }

    private fun decodeJson(data: ByteArray, source: Any): T {
        val text = data.decodeToString().removePrefix("\uFEFF")
        return parse(text, source).also {
            checkSeal(withoutWhitespace(text.encodeToByteArray()), it.checksum, source)
        }
    }

    // Git and editors change white space.
    private fun withoutWhitespace(data: ByteArray) =
        data.decodeToString().filterNot { it in " \t\r\n" }.encodeToByteArray()

    companion object {
        const val VERSION = 1
    }
}
