package edgecase.demo.camera

import android.util.Rational
import androidx.camera.core.ImageAnalysis
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier

interface Camera {
    /**
     * Fills [modifier], whose width over its height is [shape], with what the camera sees, and
     * gives [analyzer] frames of just that. The caller holds the camera permission.
     */
    @Composable
    fun View(
        analyzer: ImageAnalysis.Analyzer,
        shape: Rational,
        onState: (works: Boolean) -> Unit,
        modifier: Modifier
    )
}
