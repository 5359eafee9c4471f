package edgecase.demo

import android.content.Context
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.Paint
import android.graphics.RectF
import android.util.AttributeSet
import android.util.TypedValue
import android.view.View
import edgecase.Box
import edgecase.Found

/** What was [found] in a frame whose upright width is [aspect] times its height. */
data class Sighting(val found: List<Found> = emptyList(), val aspect: Float = 1f)

/** Draws a box and a name on each thing found, over a view that shows the whole frame centred. */
class BoxesView(context: Context, attributes: AttributeSet?) : View(context, attributes) {
    var sighting = Sighting()
        set(value) {
            field = value
            invalidate()
        }

    private val outline = Paint(Paint.ANTI_ALIAS_FLAG).apply {
        color = Color.YELLOW
        style = Paint.Style.STROKE
        strokeWidth = 3 * resources.displayMetrics.density
    }
    private val name = Paint(Paint.ANTI_ALIAS_FLAG).apply {
        color = Color.YELLOW
        textSize =
            TypedValue.applyDimension(TypedValue.COMPLEX_UNIT_SP, 16f, resources.displayMetrics)
        setShadowLayer(outline.strokeWidth, 0f, 0f, Color.BLACK)
    }

    /** Where [box] lies in this view. */
    fun placeOf(box: Box): RectF {
        val across = minOf(width.toFloat(), height * sighting.aspect)
        val down = across / sighting.aspect
        fun x(share: Double) = width / 2f + (share.toFloat() - 0.5f) * across
        fun y(share: Double) = height / 2f + (share.toFloat() - 0.5f) * down
        return RectF(x(box.x0), y(box.y0), x(box.x1), y(box.y1))
    }

    override fun onDraw(canvas: Canvas) {
        val inset = 2 * outline.strokeWidth
        for (thing in sighting.found) {
            val place = placeOf(thing.box)
            canvas.drawRect(place, outline)
            canvas.drawText(
                thing.label,
                place.left + inset,
                place.top + inset - name.ascent(),
                name
            )
        }
    }
}
