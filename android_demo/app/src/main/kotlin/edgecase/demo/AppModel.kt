package edgecase.demo

import androidx.compose.runtime.mutableStateListOf
import androidx.lifecycle.ViewModel
import androidx.lifecycle.viewModelScope
import edgecase.awaitRename
import edgecase.camerax.LiveAnalyzer
import edgecase.demo.cues.Pulse
import edgecase.demo.cues.Voice
import edgecase.demo.finding.SceneModel
import edgecase.demo.objects.ObjectsModel
import edgecase.demo.teaching.Draft
import edgecase.demo.teaching.LessonModel

/** All that outlives a turn of the phone: the parts of the app, and the way between its screens. */
class AppModel(application: DemoApplication) : ViewModel() {
    private val screens = mutableStateListOf<Screen>(Screen.Find)
    private val voice = Voice(application).also(::addCloseable)

    val analyzer = LiveAnalyzer()
    val objects = ObjectsModel(
        application.noBackupFilesDir.resolve("library"),
        application.loadBundle,
        viewModelScope,
        onChange = ::forgetWhatIsGone
    )
    val scene = SceneModel(objects, analyzer, voice, Pulse(application))
    val lesson = LessonModel(application, viewModelScope, objects, analyzer, voice)

    val screen get() = screens.last()

    init {
        objects.open()
    }

    fun show(screen: Screen) {
        screens += screen
    }

    fun showInstead(screen: Screen) {
        screens[screens.lastIndex] = screen
    }

    fun back() {
        if (screens.size > 1) screens.removeAt(screens.lastIndex)
    }

    fun learn(draft: Draft) = lesson.learn(draft) { showInstead(Screen.Learned(it)) }

    fun guideTo(label: String) {
        screens.retainAll(setOf(Screen.Find))
        scene.guideTo(label)
    }

    fun rename(label: String, newLabel: String) = objects.edit { progress ->
        awaitRename(label, newLabel, progress)
        screens.replaceAll { if (it == Screen.Photos(label)) Screen.Photos(newLabel) else it }
        if (scene.target == label) scene.guideTo(newLabel)
    }

    private fun forgetWhatIsGone() {
        screens.removeAll { it is Screen.Photos && objects.photoCount(it.label) == 0 }
        if (scene.target?.let(objects::photoCount) == 0) scene.guideTo(null)
    }
}
