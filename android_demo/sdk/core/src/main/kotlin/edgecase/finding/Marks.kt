package edgecase

import edgecase.heads.SHORTEST
import edgecase.heads.add
import edgecase.heads.dot
import edgecase.heads.mean
import edgecase.heads.median
import edgecase.heads.minus
import edgecase.heads.toDoubles
import edgecase.heads.toFloats
import edgecase.heads.unit
import kotlin.math.exp
import kotlin.math.ln

// Works out where the object is in each teaching photo, from what its photos have in common. The
// table is in common too. So cells are compared by how they differ from their own photo's edge, and
// those are favoured that are central, strong, and unlike empty rooms.

/** A photo is compared with its object's first photos alone, so adding more changes no mark. */
internal const val PEERS = 5

// The weights of a cell's prior.
private const val OFF_CENTRE = 0.07
private const val STRENGTH = 0.08
private const val LIKE_A_ROOM = 0.25
private const val OUTSIDE_A_REGION = 2.0

private const val PEERS_PRIOR = 0.5
private const val LONE_PRIOR = 2.0
private const val LONE_FALLOFF = 3.0

/** Photos whose cells agree this well in place are near-copies, which have everything in common. */
private const val SAME_FRAME = 0.85

// From a heat's median to its peak: a box's edge, and where a cell counts not, and fully.
private const val EDGE = 0.35
private const val FAINT = 0.1
private const val FULL = 0.7
private const val LEAST_WEIGHT = 0.05

/** A box may be the whole frame, and must still have surroundings. */
private const val LEAST_OUTSIDE = 1e-3

/** What finding keeps of a teaching photo: the mean cell of the object, and that of all else. */
internal class Mark(val box: Box, val prototype: FloatArray, val surroundings: FloatArray)

/** Marks any of one object's [photos]. [rooms] are the background's cells. */
internal class Marks(
    private val graphs: Graphs,
    private val photos: List<Photo>,
    private val rooms: List<FloatArray>
) {
    private val peers by lazy { photos.take(PEERS).map { Study(graphs, it, rooms) } }

    fun of(index: Int): Mark {
        val study = peers.getOrNull(index) ?: Study(graphs, photos[index], rooms)
        return study.mark(peers.filter(study::learnsFrom))
    }
}

private class Study(graphs: Graphs, photo: Photo, rooms: List<FloatArray>) {
    private val given = photo.givenBox
    private val pixels = graphs.cellSizes.frame.let { photo.decode(it).squashed(it) }
    private val isBlank = pixels.isBlank()
    private val cells = Cells(graphs, pixels)

    /** Each cell less the mean of the edge, at length 1. */
    private val contrasts = with(cells) {
        val inner = 1 until grid - 1
        val edge = units.filterIndexed { at, _ -> at / grid !in inner || at % grid !in inner }
        val usual = mean(edge).toFloats()
        units.map { (it - usual).toFloats().unit() }
    }

    private val prior = if (given != null) {
        val inside = cells.coverage(given)
        val most = inside.max()
        cells.heat { OUTSIDE_A_REGION * (inside[it] / most - 1) }
    } else {
        val usual = cells.lengths.average()
        cells.heat { at ->
            val room = rooms.fold(0.0) { most, room -> maxOf(most, room dot cells.units[at]) }
            STRENGTH * ln(cells.lengths[at] / usual) - OFF_CENTRE * offCentre(cells.grid, at) -
                LIKE_A_ROOM * room
        }
    }

    /** Whether [peer] says anything of where the object is here. */
    fun learnsFrom(peer: Study): Boolean {
        if (peer === this || peer.isBlank) return false
        val agreement = cells.heat { peer.contrasts[it] dot contrasts[it] }.average()
        return peer.given != null || agreement < SAME_FRAME
    }

    fun mark(peers: List<Study>): Mark {
        if (given != null) return mark(given) { 1.0 }
        val raw = if (peers.isEmpty()) loneHeat() else sharedHeat(peers)
        val median = median(raw.asList())
        val heat = cells.heat { raw[it] - median }
        val peak = maxOf(heat.max(), SHORTEST)
        return mark(cells.boxAround(heat, EDGE)) {
            ((heat[it] / peak - FAINT) / (FULL - FAINT)).coerceIn(0.0, 1.0) + LEAST_WEIGHT
        }
    }

    private fun mark(box: Box, sureness: (cell: Int) -> Double): Mark {
        val inside = cells.coverage(box)
        return Mark(
            box,
            weightedMean(cells.units, cells.heat { inside[it] * sureness(it) }),
            weightedMean(cells.units, cells.heat { 1 - inside[it] + LEAST_OUTSIDE })
        )
    }

    /** How well each cell is matched in the [peers]. */
    private fun sharedHeat(peers: List<Study>) = cells.heat { at ->
        stopIfInterrupted()
        peers.map { it.bestMatch(contrasts[at]) }.average() + prior[at]
    }

    private fun bestMatch(contrast: FloatArray) =
        cells.heat { (contrast dot contrasts[it]) + PEERS_PRIOR * prior[it] }.max()

    /** How well each cell is matched by the photo's own middle. */
    private fun loneHeat(): DoubleArray {
        val nearness = cells.heat { exp(-LONE_FALLOFF * offCentre(cells.grid, it)) }
        val middle = weightedMean(contrasts, nearness).unit()
        return cells.heat { (contrasts[it] dot middle) + LONE_PRIOR * prior[it] }
    }
}

private fun weightedMean(vectors: List<FloatArray>, weights: DoubleArray): FloatArray {
    val total = weights.sum()
    val sum = DoubleArray(vectors.first().size)
    vectors.forEachIndexed { at, vector -> sum.add(vector.toDoubles(), weights[at] / total) }
    return sum.toFloats()
}
