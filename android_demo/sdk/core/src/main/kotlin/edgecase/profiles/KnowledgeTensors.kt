package edgecase

import edgecase.heads.Views
import edgecase.storage.Tensor

/** The tensors of a profile that can find. `docs/formats.md` describes them. */
internal object KnowledgeTensors {
    const val VIEWS = "find.views"
    const val WEIGHT = "find.weight"
    const val DETAILS = "find.details"

    fun encode(knowledge: Knowledge): Map<String, Tensor> = with(knowledge) {
        mapOf(
            "find.boxes" to Tensor.of(boxes),
            "find.prototypes" to Tensor.of(prototypes),
            "find.surroundings" to Tensor.of(surroundings),
            "find.gammas" to Tensor.of(gammas),
            DETAILS to Tensor.of(details),
            VIEWS to Tensor.of(views),
            "find.turned" to Tensor.of(turned),
            WEIGHT to Tensor.of(detector.weight),
            "find.bias" to Tensor.of(detector.bias)
        )
    }

    /** From [tensors] that were checked against [shapes]. */
    fun decode(tensors: Map<String, Tensor>, classes: IntArray): Knowledge? {
        val views = tensors[VIEWS]?.ints() ?: return null
        require(Views.fitClasses(views, classes)) { "its crops' views do not match its classes" }
        fun tensor(name: String) = tensors.getValue("find.$name")
        return Knowledge(
            tensor("boxes").rows().onEach { it.map(Float::toDouble).toBox() },
            tensor("prototypes").rows(),
            tensor("surroundings").rows(),
            tensor("gammas").floats(),
            tensor("details").rows(),
            views,
            tensor("turned").rows(),
            Detector(tensor("weight").rows(), tensor("bias").floats())
        )
    }

    fun shapes(photos: Int, classes: Int, gammas: Int, channels: Int, details: Int) = mapOf(
        "find.boxes" to listOf(photos, 4),
        "find.prototypes" to listOf(photos, channels),
        "find.surroundings" to listOf(photos, channels),
        "find.gammas" to listOf(gammas),
        DETAILS to listOf(photos, details),
        VIEWS to listOf(photos),
        "find.turned" to listOf(classes * TURNS, details),
        WEIGHT to listOf(classes, channels),
        "find.bias" to listOf(classes)
    )
}
