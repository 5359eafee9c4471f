package edgecase

import edgecase.heads.Examples
import edgecase.heads.Views
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.median
import edgecase.heads.spaced
import edgecase.heads.times
import edgecase.heads.toDoubles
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

/** Two photos' *likeness* is a cosine. This share is the whole photos', as a box may be wrong. */
private const val WHOLE_SHARE = 0.3

// A photo's *chance* is its mean likeness to other objects' photos. There may be none, so a few
// more are taken to have the first value. More than the most would mean that they are look-alikes.
private const val CHANCE = 0.5
private const val CHANCE_PHOTOS = 2
private const val MOST_CHANCE = 0.58

// For the likeness to the object's nearest other views. *Usual* is the median over its views.
private const val USUAL_VIEWS = 20
private const val NEAREST = 3

// The usual nearest must be this far above chance, and more where the photos may share a table.
private const val IN_COMMON = 0.025
private const val OF_MERGING = 0.15

// A photo must be this far above chance, and this share of the way to the usual.
private const val UNLIKE = 0.02
private const val UNLIKE_OF_USUAL = 0.35

/** Where no two photos are alike, none is the odd one. */
private const val LEAST_BELOW = 0.002

// For the mean likeness between two objects' photos. Their *agreement* is that among their own.
private const val CONFUSABLE = 0.44
private const val OF_AGREEMENT = 0.3
private const val ABOVE_CHANCE = 0.12

/** Finding is readier to take a thing for an object the more that one leads all others. */
private const val OF_LEAD = 0.1

/** The largest shortfall. */
private const val SAME_OBJECT = 0.04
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

    /** The product of two is their likeness. */
    private val units = photos.embeddings.mapIndexed { row, whole ->
        val crop = knowledge?.details?.get(row) ?: return@mapIndexed whole.unit()
        (whole.unit().toDoubles() * sqrt(WHOLE_SHARE) + crop.toDoubles() * sqrt(1 - WHOLE_SHARE))
            .toFloats()
    }
    private val objects = Examples(units, classes)
    private val agreements = objects.means.zip(objects.counts.asList(), ::agreement)

    /** All advice. [rows] has the profile's row of each photo of the lesson that is not dark. */
    fun advise(rows: Map<Int, Int>, faults: Faults, seen: Int): List<Advice> {
        val new = rows.values.toList()
        val k = classes[new.first()]
        // The first photo of each of the object's views.
        val own = classes.indices.filter { classes[it] == k && views[it] != Views.NO_VIEW }
            .distinctBy(views::get)
        val chances = new.associateWith { chance(units[it], setOf(k)) }
        val usual = own.spaced(USUAL_VIEWS).map { nearest(it, own) }
        val margin = knowledge?.run { IN_COMMON + OF_MERGING * new.map(::merging).average() }
        val hasNoObject = margin != null &&
            own.size > 1 &&
            median(usual.map { it.last() }) < chances.values.average() + margin
        val typical = median(usual.map { it.average() })
        fun isUnlike(row: Int): Boolean {
            val least = chances.getValue(row).let { it + UNLIKE + UNLIKE_OF_USUAL * (typical - it) }
            return nearest(row, own).average() < minOf(least, typical - LEAST_BELOW)
        }
        fun fault(row: Int): AdviceCode? = when {
            knowledge == null -> null
            own.size > 2 && isUnlike(row) -> AdviceCode.UNLIKE_OTHERS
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

    /** The likenesses to the nearest of [own] that show other views, in rising order. */
    private fun nearest(row: Int, own: List<Int>): List<Double> =
        own.map { if (views[it] == views[row]) -1.0 else units[it] dot units[row] }
            .sorted().takeLast(minOf(NEAREST, own.size - 1))

    /** The mean likeness to the photos of all objects but those [leftOut]. */
    private fun chance(unit: FloatArray, leftOut: Set<Int>): Double {
        val others = labels.indices - leftOut
        val total = others.sumOf { objects.counts[it] * (objects.means[it] dot unit) }
        val count = others.sumOf { objects.counts[it] }
        return minOf((total + CHANCE * CHANCE_PHOTOS) / (count + CHANCE_PHOTOS), MOST_CHANCE)
    }

    /** Whole photos share their rooms, so without crops only a very close object is named. */
    private fun ofNeighbour(new: List<Int>): Advice? {
        val k = classes[new.first()]
        val centre = mean(units.slice(new)).toFloats()
        val agreement = agreement(centre, new.size)
        val between = objects.means.map { it dot centre }
        val within = agreements.map { sqrt(it * agreement) }
        fun closeness(other: Int) = between[other] - OF_AGREEMENT * within[other]
        val best = (labels.indices - k).maxByOrNull(::closeness) ?: return null
        val standsOut = between[best] >= chance(centre, setOf(k, best)) + ABOVE_CHANCE
        val lead = between[best] - (between.slice(labels.indices - k - best) + CHANCE).max()
        val isClose = closeness(best) + OF_LEAD * lead >= CONFUSABLE
        val code = when {
            within[best] - between[best] <= SAME_OBJECT -> AdviceCode.ALREADY_TAUGHT
            knowledge != null && isClose && standsOut -> AdviceCode.CONFUSABLE
            else -> return null
        }
        return Advice(code, label = labels[best])
    }
}

private fun Knowledge.area(row: Int): Double = boxes[row].map(Float::toDouble).toBox().area

private fun Knowledge.merging(row: Int): Double =
    if (area(row) > FILLS) 0.0 else prototypes[row].unit() dot surroundings[row].unit()

/** The mean likeness between two of the [count] photos that [centre] is the mean of. */
private fun agreement(centre: FloatArray, count: Int): Double {
    val pairs = if (count > 1) (count * (centre dot centre) - 1) / (count - 1) else 1.0
    return pairs.coerceIn(LEAST_AGREEMENT, MOST_AGREEMENT)
}
