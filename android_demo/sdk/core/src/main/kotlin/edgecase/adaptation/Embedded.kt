package edgecase

import edgecase.heads.Examples

/** The [gammas], the context as embedded under them, and whether each of its photos is [blank]. */
internal class Embedded(val gammas: FloatArray, val examples: Examples, val blank: List<Boolean>)

/** From a photo and gammas to its embedding or, for a crop, its [details]. */
internal typealias Embed = (Photo, FloatArray) -> FloatArray
