package edgecase.demo

import android.Manifest.permission.CAMERA
import android.app.Activity
import android.content.ClipData
import android.content.Intent
import android.graphics.Bitmap
import android.net.Uri
import android.speech.tts.TextToSpeech
import androidx.activity.ComponentActivity
import androidx.compose.ui.semantics.ProgressBarRangeInfo
import androidx.compose.ui.test.ExperimentalTestApi
import androidx.compose.ui.test.SemanticsMatcher
import androidx.compose.ui.test.SemanticsNodeInteraction
import androidx.compose.ui.test.assertIsDisplayed
import androidx.compose.ui.test.click
import androidx.compose.ui.test.hasAnyAncestor
import androidx.compose.ui.test.hasClickAction
import androidx.compose.ui.test.hasContentDescription
import androidx.compose.ui.test.hasProgressBarRangeInfo
import androidx.compose.ui.test.hasScrollAction
import androidx.compose.ui.test.hasSetTextAction
import androidx.compose.ui.test.hasText
import androidx.compose.ui.test.isDialog
import androidx.compose.ui.test.isEnabled
import androidx.compose.ui.test.isRoot
import androidx.compose.ui.test.junit4.createEmptyComposeRule
import androidx.compose.ui.test.onNodeWithContentDescription
import androidx.compose.ui.test.performClick
import androidx.compose.ui.test.performScrollTo
import androidx.compose.ui.test.performTextReplacement
import androidx.compose.ui.test.performTouchInput
import androidx.compose.ui.test.printToString
import androidx.lifecycle.Lifecycle
import androidx.lifecycle.ViewModelProvider
import androidx.test.core.app.ActivityScenario
import java.util.concurrent.TimeUnit
import kotlinx.coroutines.test.StandardTestDispatcher
import org.junit.rules.ExternalResource
import org.junit.rules.RuleChain
import org.junit.rules.TestRule
import org.junit.runner.Description
import org.junit.runners.model.Statement
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import org.robolectric.shadows.ShadowLooper
import org.robolectric.shadows.ShadowTextToSpeech

/** Uses the app as a person does: by its words, with a finger, and through the camera. */
class User : TestRule {
    // By default an effect would go on, and recompose, on whichever thread it had waited for.
    @OptIn(ExperimentalTestApi::class)
    val compose = createEmptyComposeRule(StandardTestDispatcher())

    private val app = RuntimeEnvironment.getApplication().app
    private var scenario: ActivityScenario<out ComponentActivity>? = null

    val camera = StandInCamera().also { app.camera = it }

    val activity: ComponentActivity
        get() {
            lateinit var current: ComponentActivity
            scenario!!.onActivity { current = it }
            return current
        }

    val model get() = ViewModelProvider(activity)[AppModel::class.java]

    /** What the app said last. */
    val heard: String? get() = speech.lastSpokenText

    private val speech get() = shadowOf(ShadowTextToSpeech.getLastTextToSpeechInstance())

    override fun apply(test: Statement, description: Description): Statement {
        val leaving = object : ExternalResource() {
            override fun after() = scenario?.close() ?: Unit
        }
        return RuleChain.outerRule(compose).around(leaving).apply(test, description)
    }

    inline fun <reified T : ComponentActivity> start() = start(T::class.java)

    fun start(screen: Class<out ComponentActivity>) {
        scenario = ActivityScenario.launch(screen)
    }

    fun startApp(mayUseCamera: Boolean = true) {
        if (mayUseCamera) shadowOf(app).grantPermissions(CAMERA)
        start<MainActivity>()
        speech.onInitListener.onInit(TextToSpeech.SUCCESS)
        awaitIdle()
    }

    /** The bundle is closed, and nothing but the app's files is left. */
    fun restart() {
        scenario!!.close()
        startApp()
    }

    fun comeBack() {
        scenario!!.moveToState(Lifecycle.State.CREATED).moveToState(Lifecycle.State.RESUMED)
    }

    /** Lets time pass and the camera run until [condition] holds. The bound only ends a hang. */
    fun await(condition: () -> Boolean) {
        repeat(1500) {
            compose.mainClock.advanceTimeByFrame()
            compose.waitForIdle()
            if (condition()) return
            camera.deliver()
            ShadowLooper.idleMainLooper(100, TimeUnit.MILLISECONDS)
            Thread.sleep(30)
        }
        val shown = compose.onAllNodes(isRoot()).printToString(Int.MAX_VALUE)
        error("The app never gets there. It shows $shown")
    }

    fun awaitIdle() = await { model.objects.progress == null && model.lesson.filmed == null }

    fun awaitText(text: String) = await { sees(text) }

    fun sees(text: String) = nodes(hasText(text, substring = true)).isNotEmpty()

    /** The control with this [name]. A dialog's comes before one beneath it. */
    fun control(name: String): SemanticsNodeInteraction {
        val named = hasText(name) or hasContentDescription(name)
        val isIt = named and hasClickAction()
        await { nodes(isIt).isNotEmpty() }
        val inDialog = isIt and hasAnyAncestor(isDialog())
        return compose.onNode(if (nodes(inDialog).isEmpty()) isIt else inDialog)
    }

    /** Waits until the control is enabled, and scrolls to it if need be. */
    fun press(name: String) {
        await { isEnabled().matches(control(name).fetchSemanticsNode()) }
        val control = control(name)
        if (hasAnyAncestor(hasScrollAction()).matches(control.fetchSemanticsNode())) {
            control.performScrollTo()
        }
        control.assertIsDisplayed().performClick()
        compose.waitForIdle()
    }

    fun type(name: String) = compose.onNode(hasSetTextAction()).performTextReplacement(name)

    /** Taps the picture with this [description], at these shares of its width and height. */
    fun tap(description: String, x: Float, y: Float) {
        compose.onNodeWithContentDescription(description)
            .performTouchInput { click(percentOffset(x, y)) }
    }

    /** Presses [button], and chooses [files] in the system's picker. */
    fun pick(button: String, files: List<Uri>) {
        press(button)
        val clip = ClipData.newRawUri(null, files.first())
        files.drop(1).forEach { clip.addItem(ClipData.Item(it)) }
        val request = shadowOf(activity).nextStartedActivityForResult
        val result = Intent().apply { clipData = clip }
        activity.activityResultRegistry
            .dispatchResult(request.requestCode, Activity.RESULT_OK, result)
        awaitIdle()
    }

    fun pickPhotos(photos: List<Bitmap>) =
        pick("Pick photos", photos.map { Pictures.saved(Pictures.encoded(it)) })

    fun teach(name: String, photos: List<Bitmap> = Pictures.samplesOf(name)) {
        press("Teach an object")
        type(name)
        pickPhotos(photos)
        press("Learn")
        awaitText("Learned $name.")
        press("Done")
    }

    /** Turns the phone, or changes its settings, and waits for the screen to be made anew. */
    fun change(look: Look) {
        RuntimeEnvironment.setQualifiers(look.qualifiers)
        RuntimeEnvironment.setFontScale(look.fontScale)
        scenario!!.recreate()
        compose.waitForIdle()
    }

    /** Checks and saves the screen in each [Look], once [isReady] and its thumbnails are there. */
    fun screenshots(name: String, isReady: () -> Boolean = { true }) {
        for (look in Look.entries.reversed()) {
            change(look)
            val isLoading = hasProgressBarRangeInfo(ProgressBarRangeInfo.Indeterminate)
            await { isReady() && nodes(isLoading, unmerged = true).isEmpty() }
            saveScreenshot(name, look)
            checkAccessibility(compose, "$name, $look")
        }
    }

    private fun nodes(matcher: SemanticsMatcher, unmerged: Boolean = false) =
        compose.onAllNodes(matcher, unmerged).fetchSemanticsNodes()
}
