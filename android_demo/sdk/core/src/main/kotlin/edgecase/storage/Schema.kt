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

/** Passes over unknown keys, refuses numbers that are not finite, and writes no default. */
@OptIn(ExperimentalSerializationApi::class)
internal val json = Json {
    namingStrategy = JsonNamingStrategy.SnakeCase
    ignoreUnknownKeys = true
}

/** Reports what a parser or a record's own checks refuse as damage to [source]. */
internal inline fun <T> damageErrors(source: Any, block: () -> T): T = try {
    block()
} catch (error: IllegalArgumentException) {
    // The parser's later lines quote the document, which may hold someone's labels.
    throw DamagedFile("$source is damaged: ${error.message?.lines()?.first()?.trimEnd('.')}.")
} catch (error: InvalidInput) {
    throw DamagedFile("$source is damaged. ${error.message}", error)
} catch (_: StackOverflowError) {
    throw DamagedFile("$source is damaged: it is nested too deeply.")
}

/**
 * What our stored documents have in common: a checksum, a [limit] on their size, and the features
 * that they require. It reads every format version up to [version].
 */
internal class Schema<T : Sealed>(
    private val kind: String,
    val version: Int,
    private val serializer: KSerializer<T>,
    private val limit: Int
) {
    val format = "edge-case-$kind"

    @Serializable
    private class Preamble(val format: String? = null, val formatVersion: Long? = null)

    @Serializable
    private class Features(val requires: List<String> = emptyList())

    /** What it needs is looked at first, so that a later release's file is not called damaged. */
    fun parse(text: String, source: Any): T = damageErrors(source) {
        val preamble = json.decodeFromString(Preamble.serializer(), text)
        require(preamble.format == format) { "it is not part of an edge-case $kind" }
        val found = preamble.formatVersion ?: 0
        if (found > version) {
            throw UnsupportedVersion(
                "$source has $kind format version $found, and this release reads up to " +
                    "version $version. Upgrade edge-case."
            )
        }
        require(found > 0) { "it has no valid format version" }
        json.decodeFromString(Features.serializer(), text).requires.firstOrNull()?.let {
            throw UnsupportedVersion(
                "$source requires the feature '$it', which this release lacks. Upgrade edge-case."
            )
        }
        json.decodeFromString(serializer, text).also { requireSha256(it.checksum) }
    }

    fun checkSize(source: Any, bytes: Number) = Limits.enforce(source, bytes, "bytes", limit)

    fun readBytes(file: File): ByteArray = storageErrors("read the $kind", file) {
        file.inputStream().use {
            checkSize(file, file.length())
            readBytes(it, file)
        }
    }

    fun readBytes(stream: InputStream, source: Any): ByteArray {
        val collected = ByteArrayOutputStream()
        val block = ByteArray(DEFAULT_BUFFER_SIZE)
        while (true) {
            val length = stream.read(block)
            if (length < 0) return collected.toByteArray()
            collected.write(block, 0, length)
            checkSize(source, collected.size())
        }
    }

    /** The text of a [record] whose checksum is still [UNSEALED]. */
    fun encode(record: T): String = json.encodeToString(serializer, record)

    fun encodeJson(record: T): ByteArray {
        val text = "${encode(record)}\n"
        return seal(text.encodeToByteArray(), covered(text, record.formatVersion))
    }

    fun decodeJson(data: ByteArray, source: Any): T {
        val text = data.decodeToString().removePrefix("\uFEFF")
        return parse(text, source).also {
            checkSeal(covered(text, it.formatVersion), it.checksum, source)
        }
    }
}

/**
 * What a JSON file's checksum covers: all but the white space between its tokens, which Git and
 * editors change. Version 1 leaves out that inside strings too.
 */
private fun covered(text: String, version: Int): ByteArray {
    var inString = false
    var escaped = false
    return text.filter { character ->
        if (character == '"' && !escaped) inString = !inString
        escaped = character == '\\' && !escaped
        character !in " \t\r\n" || (inString && version > 1)
    }.encodeToByteArray()
}
