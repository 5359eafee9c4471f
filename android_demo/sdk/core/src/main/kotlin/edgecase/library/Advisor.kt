package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.dot
import edgecase.heads.length
import edgecase.heads.mean
import edgecase.heads.median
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

// For a photo's cosine to the nearest other view of its object. *Usual* is their median.
private const val IN_COMMON = 0.29
private const val UNLIKE = 0.13
private const val UNLIKE_OF_USUAL = 0.3
private const val USUAL_VIEWS = 20

/** Where no two photos are alike, none is the odd one. */
private const val MOST_OF_USUAL = 0.7

/** Where the boxes are much like their surroundings, the photos may share only a table. */
private const val OF_MERGING = 0.75

/** Of that cosine, the share that is between the whole photos, since a learned box may be wrong. */
private const val WHOLE_SHARE = 1.0 / 3

// For the mean cosine between two objects' photos, against that among each one's own. The least
// share is the first, plus the second times the median share of the other objects and the third.
private const val CONFUSABLE = 0.55
private const val OF_USUAL = 0.5
private const val USUAL_SHARE = 0.3

// The largest shortfalls.
private const val SAME_OBJECT = 0.08
private const val SAME_WHOLE_PHOTO = 0.04
private const val LEAST_AGREEMENT = 0.25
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
    private val wholes = photos.embeddings
    private val objects = Examples(units, classes)
    private val agreements = objects.means.zip(objects.counts.asList(), ::agreement)

    /** All advice. [rows] has the profile's row of each photo of the lesson that is not dark. */
    fun advise(rows: Map<Int, Int>, faults: Faults, seen: Int): List<Advice> {
        val new = rows.values.toList()
        // The first photo of each of the object's views.
        val own = classes.indices
            .filter { classes[it] == classes[new.first()] && views[it] != Views.NO_VIEW }
            .distinctBy(views::get)
        fun nearest(row: Int) = own.maxOf { if (views[it] == views[row]) -1.0 else cosine(it, row) }
        val usual = if (own.size > 1) median(own.spaced(USUAL_VIEWS).map(::nearest)) else 1.0
        val hasNoObject =
            knowledge != null &&
                usual < maxOf(IN_COMMON, OF_MERGING * new.map { knowledge.merging(it) }.average())
        val least = minOf(UNLIKE + UNLIKE_OF_USUAL * usual, MOST_OF_USUAL * usual)
        fun fault(row: Int): AdviceCode? = when {
            knowledge == null -> null
            own.size > 2 && nearest(row) < least -> AdviceCode.UNLIKE_OTHERS
            hasNoObject -> null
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

    private fun cosine(row: Int, other: Int): Double {
        val (a, b) = wholes[row] to wholes[other]
        val ofWholes = (a dot b) / a.length() / b.length()
        return (1 - WHOLE_SHARE) * (units[row] dot units[other]) + WHOLE_SHARE * ofWholes
    }

    /** Whole photos share their rooms, so without crops only a very close object is named. */
    private fun ofNeighbour(new: List<Int>): Advice? {
        val centre = mean(units.slice(new)).toFloats()
        val agreement = agreement(centre, new.size)
        val between = objects.means.map { it dot centre }
        val within = agreements.map { sqrt(it * agreement) }
        val others = labels.indices - classes[new.first()]
        fun share(k: Int) = between[k] / within[k]
        val best = others.maxByOrNull(::share) ?: return null
        val least = CONFUSABLE + OF_USUAL * median((others - best).map(::share) + USUAL_SHARE)
        val shortfall = if (knowledge != null) SAME_OBJECT else SAME_WHOLE_PHOTO
        val code = when {
            within[best] - between[best] <= shortfall -> AdviceCode.ALREADY_TAUGHT
            knowledge != null && share(best) >= least -> AdviceCode.CONFUSABLE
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
