package edgecase

import edgecase.heads.Examples

/** The [gammas], the context as embedded under them, and whether each of its photos is [blank]. */
internal class Embedded(val gammas: FloatArray, val examples: Examples, val blank: List<Boolean>)

/** The embedding of [square], and whether it is blank. */
internal fun Graphs.embed(square: Square, gammas: FloatArray): Pair<FloatArray, Boolean> =
    run(GraphName.INFERENCE, square, gammas).single() to square.isBlank()
