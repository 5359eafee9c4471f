package edgecase

import edgecase.storage.SHA256
import edgecase.storage.Schema
import edgecase.storage.Sealed
import edgecase.storage.UNSEALED
import edgecase.storage.requireSha256
import java.io.File
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive
import kotlinx.serialization.json.JsonTransformingSerializer

internal val PHOTO_NAME = Regex("""${SHA256.pattern}\.(ppm|jpg)""")

/**
 * A photo of an object.
 *
 * @property box where the user marked the object, if they did.
 * @property setAside whether it was missing or damaged when last looked at.
 */
@Serializable
internal data class StoredPhoto(
    val file: String,
    val box: List<Double>? = null,
    val setAside: Boolean = false
) {
    init {
        require(PHOTO_NAME.matches(file)) { "a photo's name is not a hash with a known ending" }
        box?.toBox()
    }
}

/** Each label's photos, in the order added. */
internal typealias Objects = Map<String, List<StoredPhoto>>

/** Where [Objects] has the ignored photos, if any. No label is blank. */
internal const val IGNORED = ""

internal val Objects.labels: Set<String> get() = keys - IGNORED

/** For messages. */
internal fun aPhotoOf(label: String) = if (label ==
    IGNORED
) {
    "an ignored photo"
} else {
    "a photo of '$label'"
}

/** Without the photos that are set aside, and without the objects that have no others. */
internal fun Objects.visible(): Objects =
    mapValues { it.value.filterNot(StoredPhoto::setAside) }.filterValues { it.isNotEmpty() }

/** [label] as these labels of a library spell it. */
internal fun Collection<String>.held(label: String): String =
    Labels.find(this, label) ?: throw InvalidInput("The library has no object called '$label'.")

/** The start of an index's file. It holds the checksum, and so tells one commit from another. */
internal typealias Stamp = List<Byte>

/** What a library holds: `library.json`, whose bytes are [data]. `docs/formats.md` describes it. */
internal class LibraryIndex private constructor(val data: ByteArray, record: Record) {
    val stamp: Stamp = data.take(STAMP_BYTES)
    val isOutdated = record.formatVersion < schema.version
    val objects: Objects = record.objects.associate { it.label to it.photos } +
        mapOf(IGNORED to record.ignored).filterValues { it.isNotEmpty() }
    val profileFile: String? = record.profile?.let { "$it.profile" }

    /** The names of all its photos, and of its profile. */
    val files: Set<String> =
        objects.values.flatten().map { it.file }.toSet() + listOfNotNull(profileFile)

    @Serializable
    private class Record(
        override val checksum: String,
        val format: String,
        override val formatVersion: Int,
        val requires: List<String>? = null,
        val objects: List<Taught>,
        val ignored: List<AnyPhoto> = emptyList(),
        val profile: String?
    ) : Sealed {
        init {
            Labels.inOrder(objects.map { it.label })
            profile?.let(::requireSha256)
        }
    }

    @Serializable
    private class Taught(val label: String, val photos: List<AnyPhoto>) {
        init {
            require(photos.isNotEmpty()) { "an object has no photos" }
        }
    }

    companion object {
        const val STAMP_BYTES = 128

        private val schema = Schema("library", 2, Record.serializer(), Limits.INDEX_BYTES)

        val EMPTY = of(emptyMap(), null)

        /** [profileFile] is the profile's name in the folder. */
        fun of(objects: Objects, profileFile: String?): LibraryIndex {
            val taught = Labels.inOrder(objects.labels).map { Taught(it, objects.getValue(it)) }
            val hash = profileFile?.substringBefore('.')
            val ignored = objects[IGNORED].orEmpty()
            val record =
                Record(UNSEALED, schema.format, schema.version, emptyList(), taught, ignored, hash)
            return LibraryIndex(schema.encodeJson(record), record)
        }

        fun read(file: File): LibraryIndex =
            schema.readBytes(file).let { LibraryIndex(it, schema.decodeJson(it, file)) }
    }
}

private typealias AnyPhoto =
    @Serializable(HashOrRecord::class)
    StoredPhoto

/** Version 1 names a photo by its hash alone. */
private object HashOrRecord : JsonTransformingSerializer<StoredPhoto>(StoredPhoto.serializer()) {
    override fun transformDeserialize(element: JsonElement): JsonElement =
        if (element is JsonPrimitive) {
            JsonObject(mapOf("file" to JsonPrimitive("${element.content}.ppm")))
        } else {
            element
        }
}
