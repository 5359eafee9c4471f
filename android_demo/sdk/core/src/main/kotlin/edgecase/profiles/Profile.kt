package edgecase

import edgecase.storage.writeAtomically
import java.io.File

/** What a bundle learned from one person's photos. It is immutable. */
public class Profile internal constructor(
    private val graphs: Graphs,
    internal val data: ProfileData
) {
    /** The classes, in the order of their UTF-8 bytes. */
    public val labels: List<String> get() = data.classifier.labels.toList()

    /** How many photos each class was learned from. */
    public val photoCounts: Map<String, Int>
        get() = labels.zip(data.classifier.examples.counts.asList()).toMap()

    /** The modulation of every site, flat and in network order. */
    public val gammas: FloatArray get() = data.gammas.copyOf()

    public val head: HeadName get() = data.classifier.headName

    /** Whether it was adapted with `find`, and its bundle has the graph for that. */
    public val canFind: Boolean get() = data.knowledge != null && graphs.canFind

    internal val finder: Finder by lazy {
        graphs.checkCanFind()
        val knowledge = data.knowledge
            ?: throw InvalidInput("This profile cannot find things. Adapt again with find = true.")
        Finder(graphs, labels, data.classifier.examples.classes, knowledge, data.ignoredCrops)
    }

    /** The embedding of [photo] under this profile's gammas. */
    public fun embed(photo: Photo): FloatArray = graphs.embedding(photo, data.gammas)

    /** Which of the classes [photo] shows, if any. */
    public fun predict(photo: Photo): Prediction {
        val square = photo.atSize(graphs.imageSize)
        return data.classifier.classify(embed(square), square.isBlank(), data.ignored)
    }

    /** Every taught thing that is anywhere in [photo], best first, each with its box. */
    public fun find(photo: Photo): List<Found> = finder.find(photo)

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
