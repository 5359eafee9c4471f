package edgecase

import edgecase.heads.Cosine
import edgecase.heads.Examples
import edgecase.heads.Head
import edgecase.heads.classRadii
import edgecase.heads.fit
import edgecase.heads.logitScale
import edgecase.heads.softmax

/** A fitted head, and the radii that tell known from unknown. */
internal class Classifier(
    val labels: List<String>,
    val examples: Examples,
    val headName: HeadName,
    val head: Head,
    val logitScale: Double,
    val radii: FloatArray
) {
    private val cosine = Cosine(examples)

    /** A tie goes to the first label. */
    fun classify(embedding: FloatArray): Prediction {
        val scores = head.scores(embedding)
        val probabilities = softmax(DoubleArray(scores.size) { logitScale * scores[it] })
        val cosines = cosine.scores(embedding)
        val distance = maxOf(0.0, labels.indices.minOf { (1 - cosines[it]) / radii[it] })
        return Prediction(
            label = labels[scores.indices.maxBy(scores::get)],
            known = distance <= 1,
            distance = distance,
            scores = labels.zip(probabilities.asList()).toMap()
        )
    }

    companion object {
        fun fit(labels: List<String>, examples: Examples, head: HeadName, defaults: Defaults) =
            Classifier(
                labels,
                examples,
                head,
                head.fit(examples),
                head.logitScale(defaults),
                classRadii(examples, defaults.unknown)
            )
    }
}
