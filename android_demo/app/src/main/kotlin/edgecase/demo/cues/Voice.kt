package edgecase.demo.cues

import android.content.Context
import android.speech.tts.TextToSpeech
import androidx.annotation.StringRes

/** Speaks, with or without TalkBack. What is said cuts short what was said before. */
class Voice(private val context: Context) : AutoCloseable {
    private var isReady = false
    private var unsaid: String? = null
    private val speech: TextToSpeech = TextToSpeech(context) { status ->
        isReady = status == TextToSpeech.SUCCESS
        unsaid?.let(::say)
    }

    fun say(@StringRes text: Int, vararg arguments: Any) = say(context.getString(text, *arguments))

    fun say(text: String) {
        if (isReady) speech.speak(text, TextToSpeech.QUEUE_FLUSH, null, null) else unsaid = text
    }

    override fun close() = speech.shutdown()
}
