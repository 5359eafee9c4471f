package edgecase

import edgecase.storage.writeAtomically
import java.io.File

/** What a bundle learned from one person's photos. It is immutable. */
public class Profile internal constructor(
    private val graphs: Graphs,
    private val data: ProfileData
) {
    /** The classes, in the order of their UTF-8 bytes. */
    public val labels: List<String> get() = data.classifier.labels.toList()

    /** How many photos each class was learned from. */
    public val photoCounts: Map<String, Int>
        get() = labels.zip(data.classifier.examples.counts.asList()).toMap()

    /** The modulation of every site, flat and in network order. */
    public val gammas: FloatArray get() = data.gammas.copyOf()

    public val head: HeadName get() = data.classifier.headName

    /** The embedding of [photo] under this profile's gammas. */
    public fun embed(photo: Photo): FloatArray =
        graphs.run(GraphName.INFERENCE, photo, data.gammas).single()

    /** Which of the classes [photo] shows, if any. */
    public fun predict(photo: Photo): Prediction {
        val square = photo.atSize(graphs.imageSize)
        return data.classifier.classify(embed(square), square.isBlank())
    }

    /** The file that [save] writes. */
    public fun toBytes(): ByteArray = ProfileFile.encode(data)

    /** Writes the profile atomically. It may replace an earlier profile, and nothing else. */
    public fun save(file: File) {
        if (file.exists() && !ProfileFile.isReplaceable(file)) {
            throw InvalidInput(
                "$file exists and is not an edge-case profile, so it was left alone. " +
                    "Choose another path, or remove it."
            )
        }
        writeAtomically(file) { it.write(toBytes()) }
    }

    override fun toString(): String = "Profile(${labels.size} classes, $head)"
}
