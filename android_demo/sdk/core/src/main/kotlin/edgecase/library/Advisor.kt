package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.spaced
import edgecase.heads.toFloats
import edgecase.heads.unit
import kotlin.math.sqrt

// Judges a lesson by its pixels and by what the profile holds of it, with no further forward. The
// constants are Python's.

private const val LEAST_SHARPNESS = 0.24

/** Of the model's image size, for a photo's shorter side. */
private const val LEAST_SIDE = 0.4
private const val LEAST_AREA = 0.045

/** With this cosine between its cells and its surroundings', an object was too small to be seen. */
private const val MERGES = 0.65

/** A box with more of its frame than this has too few surroundings to tell. */
private const val FILLS = 0.5

// For a photo's cosine to the nearest other view of its object: their mean, and a share of that.
private const val IN_COMMON = 0.38
private const val UNLIKE = 0.6
private const val USUAL_VIEWS = 20

// For the mean cosine between two objects' photos, as a share of that among each one's own.
private const val SAME_OBJECT = 0.82
private const val SAME_WHOLE_PHOTO = 0.92
private const val CONFUSABLE = 0.7
private const val LEAST_AGREEMENT = 0.35
private const val MOST_AGREEMENT = 0.85

/** What is wrong with each photo of a lesson. A photo gets one piece of advice at most. */
internal typealias Faults = List<AdviceCode?>

/** What a photo's pixels show to be wrong with it. */
internal fun faultOf(frame: Frame, box: Box?, imageSize: Int): AdviceCode? = with(Quality(frame)) {
    when {
        isDark -> AdviceCode.DARK
        minOf(frame.width, frame.height) < LEAST_SIDE * imageSize -> AdviceCode.TOO_SMALL
        box != null && box.area < LEAST_AREA -> AdviceCode.TOO_SMALL
        else -> AdviceCode.BLURRED.takeIf { sharpness < LEAST_SHARPNESS }
    }
}

/** One piece of advice for each kind among these. */
internal fun Faults.asAdvice(): List<Advice> = AdviceCode.entries.filter { it in this }
    .map { code -> Advice(code, indices.filter { this[it] == code }) }

/** A [lesson] whose advice waits for the end of its edit. */
internal class Review(
    val lesson: Lesson,
    val label: String,
    val files: List<String>,
    val faults: Faults
)

/** Adds what the profile shows to each lesson whose label and photos are still in it. */
internal fun Learned.complete(reviews: List<Review>) {
    val rowOf = context.names.indices.associateBy { context.photos[it].first to context.names[it] }
    val advisor by lazy {
        with(profile.data.classifier) { Advisor(labels, examples, views, profile.data.knowledge) }
    }
    for (review in reviews) {
        val rows = review.files.withIndex()
            .filter { review.faults[it.index] != AdviceCode.DARK }
            .mapNotNull { (photo, file) -> rowOf[review.label to file]?.let { photo to it } }
            .toMap()
        if (rows.isEmpty()) continue
        review.lesson.advice = advisor.advise(rows, review.faults, review.lesson.seen)
    }
}

internal class Advisor(
    private val labels: List<String>,
    photos: Examples,
    private val views: IntArray,
    private val knowledge: Knowledge?
) {
    private val classes = photos.classes
    private val units = (knowledge?.embeddings ?: photos.embeddings).map { it.unit() }

    /** All advice. [rows] has the profile's row of each photo of the lesson that is not dark. */
    fun advise(rows: Map<Int, Int>, faults: Faults, seen: Int): List<Advice> {
        val new = rows.values.toList()
        // The first photo of each of the object's views.
        val own = classes.indices
            .filter { classes[it] == classes[new.first()] && views[it] != Views.NO_VIEW }
            .distinctBy(views::get)
        fun nearest(row: Int) =
            own.maxOf { if (views[it] == views[row]) -1.0 else units[it] dot units[row] }
        val usual = if (own.size > 1) own.spaced(USUAL_VIEWS).map(::nearest).average() else 1.0
        val hasNoObject =
            knowledge != null &&
                usual < maxOf(IN_COMMON, new.map { knowledge.merging(it) }.average())
        fun fault(row: Int): AdviceCode? = when {
            knowledge == null || hasNoObject -> null
            own.size > 2 && nearest(row) < UNLIKE * usual -> AdviceCode.UNLIKE_OTHERS
            knowledge.area(row) < LEAST_AREA -> AdviceCode.TOO_SMALL
            else -> AdviceCode.TOO_SMALL.takeIf { knowledge.merging(row) > MERGES }
        }
        val each = faults.mapIndexed { photo, known -> known ?: rows[photo]?.let(::fault) }
        val general = listOfNotNull(
            Advice(AdviceCode.SAME_VIEW).takeIf { own.size == 1 && seen > 1 },
            if (hasNoObject) Advice(AdviceCode.NO_COMMON_OBJECT) else ofNeighbour(new)
        )
        return (each.asAdvice() + general).sortedBy { it.code }
    }

    /** Whole photos share their rooms, so without crops only a very close object is named. */
    private fun ofNeighbour(new: List<Int>): Advice? {
        val objects = Examples(units, classes)
        val centre = mean(units.slice(new)).toFloats()
        fun likeness(k: Int) = (objects.means[k] dot centre) /
            sqrt(agreement(objects.means[k], objects.counts[k]) * agreement(centre, new.size))
        val best = (labels.indices - classes[new.first()]).maxByOrNull(::likeness) ?: return null
        val hasCrops = knowledge != null
        val code = when {
            likeness(
                best
            ) >= if (hasCrops) SAME_OBJECT else SAME_WHOLE_PHOTO -> AdviceCode.ALREADY_TAUGHT

            hasCrops && likeness(best) >= CONFUSABLE -> AdviceCode.CONFUSABLE

            else -> return null
        }
        return Advice(code, label = labels[best])
    }
}

private fun Knowledge.area(row: Int): Double = boxes[row].map(Float::toDouble).toBox().area

private fun Knowledge.merging(row: Int): Double =
    if (area(row) > FILLS) 0.0 else prototypes[row].unit() dot surroundings[row].unit()

/** The mean cosine between two of the [count] photos that [centre] is the mean of. */
private fun agreement(centre: FloatArray, count: Int): Double {
    val pairs = if (count > 1) (count * (centre dot centre) - 1) / (count - 1) else 1.0
    return pairs.coerceIn(LEAST_AGREEMENT, MOST_AGREEMENT)
}
