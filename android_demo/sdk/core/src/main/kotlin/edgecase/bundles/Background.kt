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
 */
internal class Background(val embeddings: List<FloatArray>) {
    companion object {
        /** That of the bundle in [folder]. */
        fun read(folder: File, manifest: Manifest): Background {
            val file = manifest.background ?: return Background(emptyList())
            return damageErrors(folder.resolve(file.path)) {
                val tensor = TensorFile(file.read(folder))["embeddings"]
                val fits = tensor?.shape?.drop(1) == listOf(manifest.embeddingSize)
                require(fits && tensor.dtype == Tensor.Dtype.F32) {
                    "its 'embeddings' do not fit the model"
                }
                Background(tensor.rows())
            }
        }
    }
}
