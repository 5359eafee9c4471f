package edgecase.demo.cues

import android.content.Context
import android.media.AudioAttributes
import android.os.VibrationEffect
import android.os.Vibrator

private const val LENGTH_MS = 30L

/** One short vibration. */
class Pulse(context: Context) {
    private val vibrator = checkNotNull(context.getSystemService(Vibrator::class.java))

    // Otherwise it would count as feedback to a touch, which many people turn off.
    private val guidance =
        AudioAttributes.Builder().setUsage(AudioAttributes.USAGE_ASSISTANCE_ACCESSIBILITY).build()

    @Suppress("DEPRECATION") // Its successor needs Android 13.
    fun give() = vibrator.vibrate(
        VibrationEffect.createOneShot(LENGTH_MS, VibrationEffect.DEFAULT_AMPLITUDE),
        guidance
    )
}
