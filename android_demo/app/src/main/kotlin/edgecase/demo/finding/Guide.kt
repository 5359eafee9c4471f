package edgecase.demo.finding

import androidx.annotation.StringRes
import edgecase.Box
import edgecase.demo.R
import kotlin.math.abs
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds

/** A thing is in the middle within this share of the frame. */
private const val MIDDLE = 0.15

/** It is near once its box takes this share of the frame's width or height. */
private const val NEAR_SIDE = 0.6

/** Long enough to say a direction. */
private val PAUSE = 1.5.seconds
private val REMINDER = 5.seconds

// Between two pulses, for a thing in the middle and at the edge.
private val QUICKEST = 0.15.seconds
private val SLOWEST = 1.seconds

enum class Direction(@param:StringRes val words: Int) {
    LOST(R.string.lost),
    LEFT(R.string.left),
    RIGHT(R.string.right),
    UP(R.string.up),
    DOWN(R.string.down),
    AHEAD(R.string.ahead),
    NEAR(R.string.near)
}

/** Where the thing is, and whether it is time to say so and to vibrate. */
data class Cue(val direction: Direction, val speak: Boolean, val pulse: Boolean)

/** Leads the camera to one thing, by words and by pulses that quicken as it nears the middle. */
class Guide {
    private var said: Direction? = null
    private var saidAt = -Duration.INFINITE
    private var pulsedAt = -Duration.INFINITE

    /** Takes the thing's [box] in the next frame, or null if it is not in view. */
    fun update(box: Box?, now: Duration): Cue {
        val direction = box?.direction() ?: Direction.LOST
        val speak = now - saidAt >= if (direction == said) REMINDER else PAUSE
        val pulse = box != null && now - pulsedAt >= box.pulseInterval()
        if (speak) {
            said = direction
            saidAt = now
        }
        if (pulse) pulsedAt = now
        return Cue(direction, speak, pulse)
    }
}

// From the middle of the frame to that of the box.
private val Box.across get() = (x0 + x1 - 1) / 2
private val Box.down get() = (y0 + y1 - 1) / 2
private val Box.offset get() = maxOf(abs(across), abs(down))

private fun Box.direction() = when {
    offset <= MIDDLE -> if (maxOf(x1 - x0, y1 - y0) < NEAR_SIDE) Direction.AHEAD else Direction.NEAR
    abs(across) >= abs(down) -> if (across < 0) Direction.LEFT else Direction.RIGHT
    else -> if (down < 0) Direction.UP else Direction.DOWN
}

private fun Box.pulseInterval() = QUICKEST + (SLOWEST - QUICKEST) * 2 * offset
