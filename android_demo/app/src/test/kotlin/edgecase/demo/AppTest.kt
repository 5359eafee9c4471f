package edgecase.demo

import android.Manifest.permission.CAMERA
import android.content.pm.ApplicationInfo
import android.graphics.Bitmap
import android.graphics.Color
import android.os.Vibrator
import android.provider.Settings
import androidx.compose.ui.semantics.SemanticsActions
import androidx.compose.ui.semantics.SemanticsProperties
import androidx.compose.ui.test.SemanticsMatcher
import androidx.compose.ui.test.assertIsNotEnabled
import androidx.compose.ui.test.assertTextEquals
import androidx.compose.ui.test.onNodeWithContentDescription
import androidx.compose.ui.test.performSemanticsAction
import edgecase.Box
import edgecase.ModelBundle
import edgecase.android.asPhoto
import edgecase.demo.camera.BackCamera
import edgecase.demo.finding.Direction
import edgecase.onnx.Onnx
import edgecase.reducedFrame
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.Rule
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import org.robolectric.annotation.Config

private const val BALL = "red ball"
private const val SQUARE = "blue square"
private const val FLOWER = "white flower"
private const val STAR = "yellow star"

/** The app on real inference. Only the camera, the picker and the video decoder are stand-ins. */
@RunWith(RobolectricTestRunner::class)
class AppTest {
    private val app = RuntimeEnvironment.getApplication().app
    private val folder = app.noBackupFilesDir.resolve("library")
    private val ball = Pictures.sample("ask/$BALL")

    @get:Rule
    val user = User()

    private val stored get() = folder.listFiles()!!.filter { it.extension == "jpg" }
    private val counts get() = user.model.objects.all.associate { it.label to it.photoCount }
    private val inView get() = user.model.scene.names

    private fun show(sample: String) {
        user.camera.pictures = listOf(Pictures.sample(sample))
    }

    private fun awaitAlone(picture: Bitmap, label: String?) {
        user.camera.pictures = listOf(picture)
        user.await { inView == listOfNotNull(label) }
        val answer = user.compose.onNode(
            SemanticsMatcher.keyIsDefined(SemanticsProperties.LiveRegion)
        )
        answer.assertTextEquals(label ?: "Nothing of yours in view")
    }

    @Test
    @Config(shadows = [StandInDecoder::class])
    fun `objects are taught in each way, found, guided to, and there after a restart`() {
        show("find/desk")
        user.startApp()
        user.awaitText("No objects yet")
        user.screenshots("empty")

        user.press("Teach an object")
        user.camera.pictures = Pictures.samplesOf(BALL)
        user.type(BALL)
        user.control("Learn").assertIsNotEnabled()
        user.screenshots("teach")
        user.press("Film it")
        assertEquals("Move the phone slowly around it.", user.heard)
        user.await { user.model.lesson.filmed!! > 0.2 }
        user.screenshots("filming")
        user.press("Learn")
        user.awaitText("Learned $BALL.")
        assertContains(2..5, stored.size, "Of 30 frames, only the different views are kept.")
        user.screenshots("learned")
        user.press("Done")

        user.press("Teach an object")
        user.type(FLOWER)
        user.pick("Pick a video", listOf(Pictures.saved(ByteArray(9))))
        user.press("Learn")
        user.press("Done")
        user.teach(SQUARE)
        user.teach(STAR)
        val all = listOf(SQUARE, BALL, FLOWER, STAR)
        assertEquals(all, counts.keys.toList())

        show("find/desk")
        user.screenshots("find") { inView.orEmpty().containsAll(listOf(SQUARE, BALL)) }
        user.change(Look.LANDSCAPE)
        val vibrator = shadowOf(app.getSystemService(Vibrator::class.java))
        assertEquals(0, vibrator.milliseconds)
        user.press("Guide me to $SQUARE")
        user.await { user.heard == "Left" && vibrator.isVibrating }
        user.press("Guide me to $BALL")
        user.await { user.heard == "Right" }
        user.screenshots("guide") { user.model.scene.direction !in setOf(null, Direction.LOST) }
        show("ask/something else")
        user.await { user.heard == "Not in view. Turn slowly." }

        user.press("My objects")
        user.screenshots("objects")
        user.restart()
        assertEquals(all, counts.keys.toList())
        for (label in all) {
            show("ask/$label")
            user.await { user.model.scene.found.firstOrNull()?.label == label }
        }
    }

    @Test
    fun `advice is shown and spoken, and the photo that it names can be deleted`() {
        user.startApp()
        user.teach(STAR, Pictures.samplesOf(STAR).take(3))
        user.press("My objects")
        user.press(STAR)
        user.press("Add photos")
        user.pickPhotos(listOf(Pictures.sample("ask/$STAR")))
        user.camera.pictures =
            listOf(
                Bitmap.createBitmap(320, 320, Bitmap.Config.ARGB_8888).apply {
                    eraseColor(Color.BLACK)
                }
            )
        user.press("Take photo")
        user.press("Learn")
        val advice = app.getString(R.string.advice_dark)
        user.awaitText(advice)
        assertContains(user.heard!!, "Learned $STAR. $advice")
        assertEquals(listOf(4), (user.model.screen as Screen.Learned).outcome.tips[0].photos)
        user.screenshots("advice")
        user.press("Review photos")
        user.screenshots("photos")
        user.press("Delete photo 5")
        user.press("Delete")
        user.await { counts == mapOf(STAR to 4) }
        assertEquals(4, stored.size)
    }

    @Test
    fun `a tap marks the object, in the camera's view and in a picked photo`() {
        show("find/desk")
        user.startApp()
        user.change(Look.LANDSCAPE)
        user.press("Teach an object")
        user.type(BALL)
        user.tap("Camera view", 0.8f, 0.28f)
        user.press("Take photo")
        user.awaitIdle()
        user.pickPhotos(listOf(Pictures.sample("find/desk").turned(90)))
        user.press("Photo 2")
        user.tap("The chosen picture", 0.72f, 0.8f)
        user.compose.onNodeWithContentDescription("Size of the square")
            .performSemanticsAction(SemanticsActions.SetProgress) { it(0.3f) }
        user.screenshots("mark")
        user.press("Learn")
        user.awaitText("Learned")
        val tapped = listOf(Box(0.6125, 0.03, 0.9875, 0.53), Box(0.57, 0.6875, 0.87, 0.9125))
        val boxes = user.model.objects.library!!.boxes(BALL)
        assertEquals(listOf(true, true), tapped.zip(boxes) { a, b -> a.overlap(b!!) > 0.95 })
    }

    @Test
    fun `what is not mine is refused, also after a restart, until that is taken back`() {
        val lookAlike = ball.withRedAndGreenSwapped()
        user.startApp()
        user.teach(BALL)
        user.teach(SQUARE)
        awaitAlone(lookAlike, BALL)
        user.press("Not mine")
        user.press("Take photo")
        user.awaitIdle()
        user.screenshots("not-mine")
        user.press("Learn")
        user.press("Done")
        assertContains(user.heard!!, "That will be ignored.")
        awaitAlone(lookAlike, null)
        user.restart()
        awaitAlone(ball, BALL)
        awaitAlone(lookAlike, null)

        user.press("My objects")
        user.press("Not mine")
        user.screenshots("ignored")
        user.press("Remove")
        user.press("Delete")
        user.awaitText("My objects")
        user.press("Back")
        awaitAlone(lookAlike, BALL)
    }

    @Test
    fun `an object is renamed, and removed with its photos once confirmed`() {
        val name = "100% <b>%s"
        user.startApp()
        user.teach(BALL)
        user.teach(SQUARE)
        user.press("My objects")
        user.press(BALL)
        user.press("Guide me to it")
        assertEquals(Screen.Find to BALL, user.model.run { screen to scene.target })
        user.press("My objects")
        user.press(BALL)
        user.press("Rename")
        user.type(SQUARE)
        user.press("Save")
        user.awaitText("already has")
        user.type(name)
        user.press("Dismiss")
        user.screenshots("rename")
        user.press("Save")
        user.control("Rename")
        assertEquals(name, user.model.scene.target)
        user.press("Remove")
        user.awaitText("Delete $name and its photos?")
        user.screenshots("remove")
        user.press("Cancel")
        assertEquals(10, stored.size)
        user.press("Remove")
        user.press("Delete")
        user.awaitText("My objects")
        assertEquals(5 to null, stored.size to user.model.scene.target)
        user.restart()
        assertEquals(mapOf(SQUARE to 5), counts)
    }

    @Test
    fun `bad files, a bad name and too many photos are explained, and the draft stays`() {
        user.startApp()
        user.press("Teach an object")
        val good = Pictures.saved(Pictures.encoded(ball))
        val bad = Pictures.saved("no image".encodeToByteArray())
        user.pick("Pick photos", listOf(bad, good))
        assertTrue(user.sees("not an image"))
        user.pick("Pick a video", listOf(bad))
        assertTrue(user.sees("not a video"))
        user.pick("Pick photos", List(90) { good.buildUpon().fragment("$it").build() })
        assertTrue(user.sees("over the limit of 90"))
        user.screenshots("problem")
        user.type(" ")
        user.control("Learn").assertIsNotEnabled()
        user.type("x".repeat(1001))
        user.press("Learn")
        user.awaitText("over the limit of 1,000")
        user.press("Back")
        user.press("Cancel")
        user.type("keys ")
        user.press("Learn")
        user.await { counts == mapOf("keys" to 1) }
    }

    @Test
    fun `a film that is stopped, or whose camera stops, keeps its frames`() {
        user.startApp()
        user.press("Teach an object")
        for (stop in listOf({ user.press("Stop") }, { user.camera.isOn = false })) {
            user.press("Film it")
            user.await { user.model.lesson.filmed!! > 0 }
            stop()
            user.awaitIdle()
        }
        val draft = (user.model.screen as Screen.Teach).draft
        assertEquals(listOf(true, true), draft.shots.map { it.weight in 1..<30 })
        user.press("Take photo")
        user.awaitIdle()
        assertEquals("The camera gave no picture." to 2, user.heard to draft.shots.size)
        user.press("Back")
        user.press("Discard")
        user.awaitText("No objects yet")
    }

    @Test
    fun `a damaged photo and a damaged index can be repaired`() {
        user.startApp()
        user.teach(BALL)
        stored.first().writeText("")
        user.press("My objects")
        user.press(BALL)
        user.press("Repair")
        user.await { counts == mapOf(BALL to 4) }
        repeat(2) { user.press("Back") }
        awaitAlone(ball, BALL)

        folder.resolve("library.json").writeText("{")
        user.await { user.model.objects.isDamaged && inView == null }
        user.restart()
        user.awaitText("The app could not start")
        user.screenshots("damaged")
        user.press("Repair")
        awaitAlone(ball, BALL)
    }

    @Test
    fun `without the camera permission, photos still teach, and the settings are a tap away`() {
        user.startApp(mayUseCamera = false)
        val asked = shadowOf(user.activity).lastRequestedPermission.requestedPermissions
        assertEquals(CAMERA, asked.single())
        user.screenshots("refused") { user.sees("The camera is off") }
        user.teach(BALL)
        user.press("Allow the camera")
        val settings = shadowOf(app).nextStartedActivity
        assertEquals(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, settings.action)
        assertEquals("package:${app.packageName}", settings.dataString)
        shadowOf(app).grantPermissions(CAMERA)
        user.comeBack()
        awaitAlone(ball, BALL)
    }

    @Test
    fun `CameraX on a device without a back camera says so, and photos can still be picked`() {
        app.camera = BackCamera
        user.startApp()
        user.awaitText("The camera is not available")
        user.press("Teach an object")
        user.screenshots("no-camera") { user.sees("The camera is not available") }
        assertEquals(false to true, user.sees("Film it") to user.sees("Pick photos"))
    }

    @Test
    fun `a bundle that cannot find still names what fills the view`() {
        val released = File(System.getProperty("edgecase.stored"), "671300c/bundle")
        app.loadBundle = { ModelBundle.load(released, Onnx) }
        user.startApp()
        user.camera.pictures = listOf(ball)
        user.press("Teach an object")
        user.type(BALL)
        user.press("Take photo")
        user.press("Learn")
        user.press("Done")
        awaitAlone(ball, BALL)
        assertFalse(user.sees("Guide me to"))
    }

    @Test
    fun `the app allows no backup`() {
        assertEquals(0, app.applicationInfo.flags and ApplicationInfo.FLAG_ALLOW_BACKUP)
    }
}

private fun Bitmap.withRedAndGreenSwapped(): Bitmap {
    val colors = asPhoto().reducedFrame().toArgb()
        .map { Color.rgb(Color.green(it), Color.red(it), Color.blue(it)) }
    return Bitmap.createBitmap(colors.toIntArray(), width, height, Bitmap.Config.ARGB_8888)
}
