package edgecase.demo.ui

import androidx.compose.ui.geometry.CornerRadius
import androidx.compose.ui.geometry.Rect
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.graphics.drawscope.DrawScope
import androidx.compose.ui.graphics.drawscope.Stroke
import androidx.compose.ui.unit.dp
import edgecase.Box

fun Box.toRect() = Rect(x0.toFloat(), y0.toFloat(), x1.toFloat(), y1.toFloat())

/** Outlines these [shares] of the canvas so that it shows on any picture, and gives their place. */
fun DrawScope.drawBox(shares: Rect, color: Color): Rect {
    val (width, height) = size
    val place = with(shares) { Rect(left * width, top * height, right * width, bottom * height) }
    val corners = CornerRadius(12.dp.toPx())
    for ((ink, line) in listOf(Color.Black.copy(alpha = 0.35f) to 5.dp, color to 3.dp)) {
        drawRoundRect(ink, place.topLeft, place.size, corners, Stroke(line.toPx()))
    }
    return place
}
