package edgecase

import edgecase.storage.Tensor
import edgecase.storage.TensorFile
import edgecase.storage.damageErrors
import java.io.File

/**
 * What empty rooms look like to a model. Most of a photo is the place, and not the thing.
 *
 * @property embeddings each is the mean of a cluster of rooms' embeddings at length 1. A model that
 *   was never shown rooms has none.
 * @property cells the same of their cells, and then at length 1 again.
 */
internal class Background(
    val embeddings: List<FloatArray>,
    val cells: List<FloatArray> = emptyList()
) {
    companion object {
        /** That of the bundle in [folder]. Its cells are passed over if the bundle has none. */
        fun read(folder: File, manifest: Manifest): Background {
            val file = manifest.background ?: return Background(emptyList())
            return damageErrors(folder.resolve(file.path)) {
                val tensors = TensorFile(file.read(folder))
                fun rows(name: String, width: Int): List<FloatArray> {
                    val tensor = tensors[name]
                    val fits = tensor?.shape?.drop(1) == listOf(width)
                    require(fits && tensor.dtype == Tensor.Dtype.F32) {
                        "its '$name' do not fit the model"
                    }
                    return tensor.rows()
                }
                val sizes = manifest.cellSizes?.takeIf { "cells" in tensors.names }
                val cells = sizes?.let { rows("cells", it.channels) }.orEmpty()
                Background(rows("embeddings", manifest.embeddingSize), cells)
            }
        }
    }
}
