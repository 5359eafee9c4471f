package edgecase.demo.teaching

import android.content.res.Resources
import edgecase.Advice
import edgecase.AdviceCode
import edgecase.Lesson
import edgecase.demo.R

/** What came of teaching the object with this [label] or, without one, of ignoring something. */
class Outcome(val label: String?, lessons: List<Lesson>) {
    val kept = lessons.sumOf { it.kept }

    /** The index of the first of those among the stored photos. */
    val first = lessons.first().first

    /** One for each kind of advice. */
    val tips: List<Tip> = lessons
        .flatMap { lesson -> lesson.advice.map { Tip(it, it.photos.map(lesson.first::plus)) } }
        .groupBy { it.advice.code }.toSortedMap().values
        .map { alike -> Tip(alike.first().advice, alike.flatMap { it.photos }) }

    fun headline(resources: Resources) = label?.let { resources.getString(R.string.learned, it) }
        ?: resources.getString(R.string.ignored)

    fun speech(resources: Resources) =
        (listOf(headline(resources)) + tips.map { it.advice.sentence(resources) })
            .joinToString(" ")
}

/** [advice], with the indices of the stored [photos] that it concerns. */
class Tip(val advice: Advice, val photos: List<Int>)

/** What went wrong, and what to do about it. */
fun Advice.sentence(resources: Resources): String = when (code) {
    AdviceCode.DARK -> resources.getString(R.string.advice_dark)
    AdviceCode.BLURRED -> resources.getString(R.string.advice_blurred)
    AdviceCode.TOO_SMALL -> resources.getString(R.string.advice_too_small)
    AdviceCode.SAME_VIEW -> resources.getString(R.string.advice_same_view)
    AdviceCode.NO_COMMON_OBJECT -> resources.getString(R.string.advice_no_common_object)
    AdviceCode.UNLIKE_OTHERS -> resources.getString(R.string.advice_unlike_others)
    AdviceCode.ALREADY_TAUGHT -> resources.getString(R.string.advice_already_taught, label)
    AdviceCode.CONFUSABLE -> resources.getString(R.string.advice_confusable, label)
}
