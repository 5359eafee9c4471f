package edgecase

import edgecase.heads.Affine
import edgecase.heads.Boundary
import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.fit
import edgecase.heads.isAffine
import edgecase.heads.unit
import edgecase.storage.Schema
import edgecase.storage.Sealed
import edgecase.storage.Tensor
import edgecase.storage.TensorFile
import edgecase.storage.UNSEALED
import edgecase.storage.checkSeal
import edgecase.storage.damageErrors
import edgecase.storage.requireSha256
import edgecase.storage.seal
import java.io.File
import kotlinx.serialization.Serializable

/**
 * All that a profile holds: no pixels and no paths.
 *
 * @property passes null if the gammas came from a sample. Only then are there [notes].
 * @property knowledge what it finds with, if it can. [cropNotes] are of its crops.
 * @property ignored the embeddings of the photos that a library was told to ignore.
 * @property ignoredCrops the details of their crops, under the gammas of [knowledge].
 */
internal data class ProfileData(
    val model: String,
    val passes: Int?,
    val strength: Double,
    val gammas: FloatArray,
    val classifier: Classifier,
    val knowledge: Knowledge?,
    val notes: Notes?,
    val cropNotes: Notes?,
    val ignored: List<FloatArray> = emptyList(),
    val ignoredCrops: List<FloatArray> = emptyList()
)

/** The profile file, which Python, Kotlin and Swift share. `docs/formats.md` describes it. */
internal object ProfileFile {
    @Serializable
    private class Header(
        override val checksum: String,
        val format: String,
        override val formatVersion: Int,
        val requires: List<String>? = null,
        val model: String,
        val labels: List<String>,
        val head: HeadName,
        val logitScale: Double,
        val passes: Int?,
        val strength: Double
    ) : Sealed {
        init {
            requireSha256(model)
            require(labels.isNotEmpty()) { "it has no labels" }
            require(logitScale > 0 && (passes ?: 1) >= 1 && strength in 0.0..1.0) {
                "a setting is out of range"
            }
        }
    }

    private const val IGNORED_ROWS = "ignored"
    private const val IGNORED_CROPS = "ignored_crops"
    private val INDICES =
        setOf("classes", "views", KnowledgeTensors.VIEWS) + NotesTensors.entries.flatMap {
            it.flags
        }
    private val schema = Schema("profile", 2, Header.serializer(), Limits.PROFILE_BYTES)

    fun encode(profile: ProfileData): ByteArray = with(profile.classifier) {
        val header = Header(
            UNSEALED,
            schema.format,
            schema.version,
            emptyList(),
            profile.model,
            labels,
            headName,
            logitScale,
            profile.passes,
            profile.strength
        )
        val tensors = mutableMapOf(
            "gammas" to Tensor.of(profile.gammas),
            "embeddings" to Tensor.of(examples.embeddings),
            "classes" to Tensor.of(examples.classes),
            "class_means" to Tensor.of(examples.means),
            "views" to Tensor.of(views),
            "directions" to Tensor.of(boundary.directions),
            "radii" to Tensor.of(boundary.radii)
        )
        if (head is Affine) {
            tensors["head_weight"] = Tensor.of(head.weight)
            tensors["head_bias"] = Tensor.of(head.bias)
        }
        profile.knowledge?.let { tensors += KnowledgeTensors.encode(it) }
        tensors += NotesTensors.PHOTOS.encode(profile.notes)
        tensors += NotesTensors.CROPS.encode(profile.cropNotes)
        tensors += mapOf(IGNORED_ROWS to profile.ignored, IGNORED_CROPS to profile.ignoredCrops)
            .filterValues { it.isNotEmpty() }.mapValues { Tensor.of(it.value) }
        seal(TensorFile.encode(schema.encode(header), tensors))
    }

    fun read(file: File, manifest: Manifest) = decode(schema.readBytes(file), file, manifest)

    fun decode(data: ByteArray, source: Any, manifest: Manifest): ProfileData =
        damageErrors(source) {
            schema.checkSize(source, data.size)
            val file = TensorFile(data)
            val header = schema.parse(requireNotNull(file.record) { "it is no profile" }, source)
            checkSeal(data, header.checksum, source)
            if (header.model != manifest.model.identity) {
                throw ModelMismatch(
                    "$source was made by another model (${header.model.take(12)}) than this " +
                        "bundle's (${manifest.model.identity.take(12)}). Adapt again on the photos."
                )
            }
            val tensors = checkedTensors(file, header, manifest)
            val gammas = tensors.getValue("gammas").floats()
            val classifier = classifier(header, tensors)
            ProfileData(
                header.model,
                header.passes,
                header.strength,
                gammas,
                classifier,
                KnowledgeTensors.decode(tensors, classifier.examples.classes),
                NotesTensors.PHOTOS.decode(tensors),
                NotesTensors.CROPS.decode(tensors),
                tensors[IGNORED_ROWS]?.rows().orEmpty(),
                tensors[IGNORED_CROPS]?.rows().orEmpty()
            )
        }

    /** Whether [file] is empty, or a profile whose header survives. */
    fun isReplaceable(file: File): Boolean {
        if (!file.isFile || file.length() > Limits.PROFILE_BYTES) return false
        val data = schema.readBytes(file)
        return try {
            data.isEmpty() || "\"${schema.format}\"" in TensorFile(data).record.orEmpty()
        } catch (_: IllegalArgumentException) {
            false
        }
    }

    // A checksum shows that a file is as written, not that its writer got it right.
    private fun checkedTensors(
        file: TensorFile,
        header: Header,
        manifest: Manifest
    ): Map<String, Tensor> {
        val classes = header.labels.size
        val photos = file["classes"]?.shape?.firstOrNull() ?: 0
        Limits.enforce("The profile", photos, "photos", Limits.PHOTOS)
        val shapes = mutableMapOf(
            "gammas" to listOf(manifest.gammaSize),
            "embeddings" to listOf(photos, manifest.embeddingSize),
            "classes" to listOf(photos),
            "class_means" to listOf(classes, manifest.embeddingSize),
            "radii" to listOf(classes)
        )
        if (header.formatVersion > 1) {
            shapes["views"] = listOf(photos)
            shapes["directions"] = listOf(classes, manifest.embeddingSize)
        }
        if (header.head.isAffine) {
            shapes["head_weight"] = listOf(classes, manifest.embeddingSize)
            shapes["head_bias"] = listOf(classes)
        }
        // A bundle without cells cannot say how wide they are, and still predicts with the profile.
        fun width(name: String) = file[name]?.shape?.lastOrNull() ?: 0
        val channels = manifest.cellSizes?.channels ?: width(KnowledgeTensors.WEIGHT)
        val details = manifest.detailsSize ?: width(KnowledgeTensors.DETAILS)
        val groups = NotesTensors.entries.map { it.shapes(photos) } +
            KnowledgeTensors.shapes(photos, classes, manifest.gammaSize, channels, details)
        groups.filter { it.keys.any(file.names::contains) }.forEach(shapes::putAll)
        if (IGNORED_ROWS in file.names || IGNORED_CROPS in file.names) {
            val rows = maxOf(1, file[IGNORED_ROWS]?.shape?.firstOrNull() ?: 0)
            shapes[IGNORED_ROWS] = listOf(rows, manifest.embeddingSize)
            if (KnowledgeTensors.VIEWS in shapes || IGNORED_CROPS in file.names) {
                shapes[IGNORED_CROPS] = listOf(rows, details)
            }
        }
        val tensors = file.tensors(shapes::containsKey)
        require(tensors.keys == shapes.keys) { "it lacks ${shapes.keys - tensors.keys}" }
        return tensors.onEach { (name, tensor) ->
            val dtype = if (name in INDICES) Tensor.Dtype.I32 else Tensor.Dtype.F32
            require(tensor.dtype == dtype && tensor.shape == shapes[name]) {
                "its '$name' is not $dtype of shape ${shapes[name]}"
            }
        }
    }

    private fun classifier(header: Header, tensors: Map<String, Tensor>): Classifier {
        fun rows(name: String) = tensors.getValue(name).rows()
        val labels = header.labels
        val classes = tensors.getValue("classes").ints()
        val radii = tensors.getValue("radii").floats()
        require(Labels.inOrder(labels) == labels) { "its labels are out of order" }
        require(classes.toSet() == labels.indices.toSet()) { "its classes do not match its labels" }
        require(radii.all { it > 0 }) { "its radii are not all positive" }
        val examples = Examples(rows("embeddings"), classes, rows("class_means"))
        // In version 1 each photo is a view, and a class's direction is that of its mean.
        val views = tensors["views"]?.ints() ?: IntArray(classes.size) { it }
        val directions = tensors["directions"]?.rows() ?: examples.means.map { it.unit() }
        require(Views.fitClasses(views, classes)) { "its views do not match its classes" }
        val head = if (header.head.isAffine) {
            Affine(rows("head_weight"), tensors.getValue("head_bias").floats())
        } else {
            header.head.fit(Views.merged(examples, views))
        }
        val boundary = Boundary(directions, radii)
        return Classifier(labels, examples, views, header.head, head, header.logitScale, boundary)
    }
}
