package edgecase.demo.camera

import android.util.Rational
import androidx.camera.core.ImageAnalysis
import androidx.compose.foundation.background
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.aspectRatio
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.material3.Button
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Surface
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.draw.clip
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.platform.LocalContext
import androidx.compose.ui.res.painterResource
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.semantics.contentDescription
import androidx.compose.ui.semantics.semantics
import edgecase.demo.R
import edgecase.demo.app
import edgecase.demo.ui.Notice

/** The camera's view under an [overlay] of the same size, or else why there is none. */
@Composable
fun Viewfinder(
    access: CameraAccess,
    analyzer: ImageAnalysis.Analyzer,
    shape: Rational,
    overlay: @Composable () -> Unit
) {
    val rounded = Modifier.clip(MaterialTheme.shapes.extraLarge)
    if (access.isAllowed) {
        val description = stringResource(R.string.viewfinder)
        Box(
            Modifier.aspectRatio(shape.toFloat()).then(rounded).background(Color.Black)
                .semantics { contentDescription = description }
        ) {
            // It stays after a failure, since the camera comes back when another app lets go of it.
            LocalContext.current.app.camera
                .View(analyzer, shape, { access.hasFailed = !it }, Modifier.fillMaxSize())
            if (access.works) overlay()
        }
    }
    if (access.works) return
    Surface(rounded.fillMaxSize(), color = MaterialTheme.colorScheme.surfaceContainerHigh) {
        val icon = painterResource(R.drawable.camera)
        if (access.isAllowed) {
            Notice(icon, R.string.camera_failed, R.string.camera_failed_text)
        } else {
            Notice(icon, R.string.camera_refused, R.string.camera_refused_text) {
                Button(access::askAgain) { Text(stringResource(R.string.allow_camera)) }
            }
        }
    }
}
