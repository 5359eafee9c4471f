package edgecase.demo.finding

import androidx.compose.animation.core.animateRectAsState
import androidx.compose.animation.core.tween
import androidx.compose.foundation.Canvas
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.material3.MaterialTheme
import androidx.compose.runtime.Composable
import androidx.compose.runtime.key
import androidx.compose.ui.Modifier
import androidx.compose.ui.geometry.CornerRadius
import androidx.compose.ui.geometry.Offset
import androidx.compose.ui.geometry.Rect
import androidx.compose.ui.geometry.Size
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.graphics.drawscope.DrawScope
import androidx.compose.ui.platform.LocalDensity
import androidx.compose.ui.text.TextLayoutResult
import androidx.compose.ui.text.drawText
import androidx.compose.ui.text.rememberTextMeasurer
import androidx.compose.ui.text.style.TextOverflow
import androidx.compose.ui.unit.Constraints
import androidx.compose.ui.unit.dp
import edgecase.demo.ui.Highlight
import edgecase.demo.ui.drawBox
import edgecase.demo.ui.toRect

private const val GLIDE_MS = 150

/** Larger names would hide the things. The line beside the camera has them at full size. */
private const val LARGEST_FONT_SCALE = 1.3f

/** A box and a name on each thing found, over a view of the frame. A target stands out. */
@Composable
fun Boxes(scene: SceneModel) {
    val things = scene.found.associate { thing ->
        thing.label to key(thing.label) { animateRectAsState(thing.box.toRect(), tween(GLIDE_MS)) }
    }
    val measurer = rememberTextMeasurer()
    val shrink = minOf(1f, LARGEST_FONT_SCALE / LocalDensity.current.fontScale)
    val style = MaterialTheme.typography.labelLarge.run {
        copy(fontSize = fontSize * shrink, lineHeight = lineHeight * shrink)
    }
    fun color(label: String) = if (scene.target in setOf(null, label)) Highlight else Color.White
    Canvas(Modifier.fillMaxSize()) {
        // All boxes first, so that none strikes through a name.
        val places = things.mapValues { (label, shares) -> drawBox(shares.value, color(label)) }
        val room = Constraints(maxWidth = size.width.toInt() * 2 / 3)
        for ((label, place) in places) {
            val name = measurer
                .measure(label, style, TextOverflow.Ellipsis, maxLines = 1, constraints = room)
            drawName(name, place, color(label))
        }
    }
}

/** On top of the box at [place], but never off the view. */
private fun DrawScope.drawName(name: TextLayoutResult, place: Rect, color: Color) {
    val margin = Offset(10.dp.toPx(), 3.dp.toPx())
    val tag = Size(name.size.width + 2 * margin.x, name.size.height + 2 * margin.y)
    val corner = Offset(
        (place.center.x - tag.width / 2).coerceAtMost(size.width - tag.width).coerceAtLeast(0f),
        (place.top - tag.height + 2 * margin.y).coerceAtLeast(0f)
    )
    drawRoundRect(color, corner, tag, CornerRadius(tag.height / 2))
    drawText(name, Color.Black, corner + margin)
}
