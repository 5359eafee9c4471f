package edgecase.demo.teaching

import androidx.annotation.StringRes
import androidx.compose.foundation.Canvas
import androidx.compose.foundation.Image
import androidx.compose.foundation.gestures.detectTapGestures
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.aspectRatio
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Close
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Slider
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.rememberUpdatedState
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.draw.clip
import androidx.compose.ui.graphics.vector.rememberVectorPainter
import androidx.compose.ui.input.pointer.pointerInput
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.semantics.contentDescription
import androidx.compose.ui.semantics.semantics
import edgecase.demo.R
import edgecase.demo.ui.Highlight
import edgecase.demo.ui.Hint
import edgecase.demo.ui.IconAction
import edgecase.demo.ui.drawBox
import edgecase.demo.ui.toRect

/** Lies over a picture, shows its [mark], and moves that to wherever the user taps. */
@Composable
fun Marker(mark: Mark?, onMark: (Mark) -> Unit) {
    val onTap by rememberUpdatedState { x: Float, y: Float ->
        onMark(mark?.copy(x = x, y = y) ?: Mark(x, y))
    }
    val taps = Modifier.pointerInput(Unit) {
        detectTapGestures {
            onTap((it.x / size.width).coerceIn(0f, 1f), (it.y / size.height).coerceIn(0f, 1f))
        }
    }
    Canvas(taps.fillMaxSize()) {
        if (mark != null && !size.isEmpty()) {
            drawBox(mark.box(size.width.toDouble() / size.height).toRect(), Highlight)
        }
    }
}

@Composable
fun ShotView(shot: Shot) =
    Box(Modifier.aspectRatio(shot.cover.aspect.toFloat()).clip(MaterialTheme.shapes.extraLarge)) {
        Image(shot.picture, stringResource(R.string.shot_on_show), Modifier.fillMaxSize())
        Marker(shot.mark) { shot.mark = it }
    }

/** Sizes or clears a [mark]. Without one, it shows the [hint] on how to make it. */
@Composable
fun MarkControls(mark: Mark?, @StringRes hint: Int, onMark: (Mark?) -> Unit) {
    if (mark == null) return Hint(stringResource(hint))
    val description = stringResource(R.string.mark_size)
    Hint(stringResource(R.string.marked))
    Row(verticalAlignment = Alignment.CenterVertically) {
        Slider(
            mark.side,
            { onMark(mark.copy(side = it)) },
            Modifier.weight(1f).semantics { contentDescription = description },
            valueRange = Mark.SIDES
        )
        IconAction(rememberVectorPainter(Icons.Default.Close), R.string.clear_mark) { onMark(null) }
    }
}
