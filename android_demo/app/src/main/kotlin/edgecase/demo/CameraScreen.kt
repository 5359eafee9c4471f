package edgecase.demo

import android.content.res.Configuration
import android.util.Rational
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.BoxWithConstraints
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.fillMaxHeight
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.heightIn
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.width
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.verticalScroll
import androidx.compose.runtime.Composable
import androidx.compose.runtime.key
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.LocalConfiguration
import androidx.compose.ui.unit.dp
import edgecase.demo.camera.Viewfinder
import edgecase.demo.camera.rememberCameraAccess
import edgecase.demo.finding.Boxes
import edgecase.demo.finding.FindBar
import edgecase.demo.finding.FindControls
import edgecase.demo.teaching.Draft
import edgecase.demo.teaching.Marker
import edgecase.demo.teaching.ShotView
import edgecase.demo.teaching.TeachBar
import edgecase.demo.teaching.TeachControls

/** The most of a tall screen that the controls may take from the camera. */
private const val CONTROLS_SHARE = 0.6f

/** What they take of a wide screen, but never more than half. */
private val CONTROLS_WIDTH = 368.dp

/** The camera, with the controls for finding or, given a [draft], those for teaching. */
@Composable
fun CameraScreen(model: AppModel, draft: Draft?) {
    val isWide = LocalConfiguration.current.orientation == Configuration.ORIENTATION_LANDSCAPE
    // At the top, it stays still when the controls below it grow.
    val place = if (isWide) Alignment.Center else Alignment.TopCenter
    val camera = rememberCameraAccess()

    @Composable
    fun Picture(modifier: Modifier) = Box(modifier.padding(8.dp), place) {
        val shot = draft?.shown
        if (shot != null) {
            ShotView(shot)
        } else {
            Viewfinder(camera, model.analyzer, if (isWide) Rational(4, 3) else Rational(3, 4)) {
                if (draft == null) Boxes(model.scene) else Marker(draft.mark) { draft.mark = it }
            }
        }
    }

    @Composable
    fun Controls(modifier: Modifier) = Column(
        modifier.verticalScroll(key(draft) { rememberScrollState() }).padding(16.dp, 12.dp),
        Arrangement.spacedBy(8.dp, Alignment.CenterVertically)
    ) {
        if (draft == null) {
            FindControls(model, camera.works)
        } else {
            TeachControls(model, draft, camera.works)
        }
    }

    BoxWithConstraints {
        val pictureWidth = maxOf(maxWidth / 2, maxWidth - CONTROLS_WIDTH)
        val controlsHeight = maxHeight * CONTROLS_SHARE
        Row {
            if (isWide) Picture(Modifier.fillMaxHeight().width(pictureWidth))
            Column {
                if (draft == null) FindBar(model) else TeachBar(model, draft)
                if (isWide) {
                    Controls(Modifier.fillMaxSize())
                } else {
                    Picture(Modifier.fillMaxWidth().weight(1f))
                    Controls(Modifier.fillMaxWidth().heightIn(max = controlsHeight))
                }
            }
        }
    }
}
