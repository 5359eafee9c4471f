package edgecase.demo.finding

import android.os.SystemClock
import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import edgecase.Box
import edgecase.EdgeCaseError
import edgecase.Found
import edgecase.Library
import edgecase.awaitPredict
import edgecase.camerax.LiveAnalyzer
import edgecase.demo.R
import edgecase.demo.cues.Pulse
import edgecase.demo.cues.Voice
import edgecase.demo.objects.ObjectsModel
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.delay

/** Between frames. Faster answers would warm the phone and help no one. */
private val REST = 100.milliseconds
private val REST_AFTER_ERROR = 1.seconds

/** What the camera shows, and the way to one chosen thing. */
@Stable
class SceneModel(
    private val objects: ObjectsModel,
    private val analyzer: LiveAnalyzer,
    private val voice: Voice,
    private val pulse: Pulse
) {
    /** Empty with a bundle that cannot find. */
    var found by mutableStateOf(emptyList<Found>())
        private set

    /** The things in view, in an order that does not change. Null while there is no answer. */
    var names by mutableStateOf<List<String>?>(null)
        private set

    /** The thing that the user is being led to. */
    var target by mutableStateOf<String?>(null)
        private set
    var direction by mutableStateOf<Direction?>(null)
        private set

    private var guide = Guide()

    fun guideTo(label: String?) {
        target = label
        direction = null
        guide = Guide()
    }

    /** Keeps up with the camera until it is cancelled. An error that lasts is reported once. */
    suspend fun watch(library: Library) {
        var isReported = false
        while (true) {
            try {
                if (objects.canFind) find(library) else recognise(library)
            } catch (error: EdgeCaseError) {
                if (names != null || !isReported) {
                    objects.problem = error
                    // Silence would pass for "keep going".
                    if (target != null) voice.say(R.string.guidance_failed)
                }
                isReported = true
            } finally {
                found = emptyList()
                names = null
                direction = null
            }
            delay(REST_AFTER_ERROR)
        }
    }

    private suspend fun find(library: Library) = analyzer.find(library).collect { sighting ->
        found = sighting.found
        names = found.map { it.label }.sorted()
        if (target != null) lead(found.find { it.label == target }?.box)
        delay(REST)
    }

    /** An answer must come twice, since one frame's flicker would interrupt TalkBack. */
    private suspend fun recognise(library: Library) {
        var previous: List<String>? = null
        while (true) {
            val answer = listOfNotNull(library.awaitPredict(analyzer.awaitFrame()).knownLabel)
            if (answer == previous) names = answer
            previous = answer
            delay(REST)
        }
    }

    private fun lead(box: Box?) {
        val cue = guide.update(box, SystemClock.elapsedRealtime().milliseconds)
        direction = cue.direction
        if (cue.speak) voice.say(cue.direction.words)
        if (cue.pulse) pulse.give()
    }
}
