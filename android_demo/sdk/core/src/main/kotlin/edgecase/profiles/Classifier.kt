package edgecase

import edgecase.heads.Boundary
import edgecase.heads.Examples
import edgecase.heads.FARTHEST
import edgecase.heads.Head
import edgecase.heads.Views
import edgecase.heads.fit
import edgecase.heads.ignores
import edgecase.heads.logitScale
import edgecase.heads.softmax

/**
 * A fitted head, and the boundary that tells known from unknown.
 *
 * @property examples each photo, with the class means that were fitted on.
 * @property views which view each photo shows.
 */
internal class Classifier(
    val labels: List<String>,
    val examples: Examples,
    val views: IntArray,
    val headName: HeadName,
    val head: Head,
    val logitScale: Double,
    val boundary: Boundary
) {
    /** A tie goes to the first label. */
    fun classify(
        embedding: FloatArray,
        blank: Boolean = false,
        ignored: List<FloatArray> = emptyList()
    ): Prediction {
        val scores = head.scores(embedding)
        val k = scores.indices.maxBy(scores::get)
        val probabilities = softmax(DoubleArray(scores.size) { logitScale * scores[it] })
        val isRefused = blank || examples.ignores(embedding, k, ignored)
        val distance = if (isRefused) {
            FARTHEST / boundary.radii[k]
        } else {
            boundary.distance(
                embedding,
                k
            )
        }
        return Prediction(
            label = labels[k],
            known = distance <= 1,
            distance = distance,
            scores = labels.zip(probabilities.asList()).toMap()
        )
    }

    companion object {
        /** Fits [head] on the views that the [photos] show. */
        fun fit(
            labels: List<String>,
            photos: Examples,
            blank: List<Boolean>,
            head: HeadName,
            defaults: Defaults,
            background: Background
        ): Classifier {
            val views = Views.group(photos, blank)
            val distinct = Views.merged(photos, views)
            return Classifier(
                labels,
                Examples(photos.embeddings, photos.classes, distinct.means),
                views,
                head,
                head.fit(distinct),
                head.logitScale(defaults),
                Boundary.fit(distinct, background.embeddings, defaults.unknown)
            )
        }
    }
}
