package edgecase.demo

import android.Manifest.permission.CAMERA
import android.app.Activity
import android.app.AlertDialog
import android.content.ClipData
import android.content.Intent
import android.content.pm.ApplicationInfo
import android.graphics.Bitmap
import android.graphics.Canvas
import android.graphics.Color
import android.graphics.RectF
import android.net.Uri
import android.view.View
import android.view.ViewGroup
import android.widget.EditText
import android.widget.TextView
import edgecase.Box
import edgecase.android.asPhoto
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import kotlinx.coroutines.awaitCancellation
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf
import org.robolectric.shadows.ShadowAlertDialog

/** The app's screens on real inference. Frames enter where the camera would hand them over. */
@RunWith(RobolectricTestRunner::class)
class AppTest {
    private val app = RuntimeEnvironment.getApplication().app

    private fun settle(teacher: Teacher = app.teacher) = await { !teacher.state.value.busy }

    private fun start(): MainActivity {
        shadowOf(app).grantPermissions(CAMERA)
        app.cameraProvider = { awaitCancellation() }
        return launch<MainActivity>().also { settle() }
    }

    private fun Activity.take(photo: Bitmap) {
        click(R.id.take)
        app.teacher.onFrame(photo.asPhoto())
    }

    private fun Activity.pick(uris: List<Uri>) {
        click(R.id.pick)
        val clip = ClipData.newRawUri(null, uris.first())
        uris.drop(1).forEach { clip.addItem(ClipData.Item(it)) }
        val request = shadowOf(this).nextStartedActivityForResult.requestCode
        val result = Intent().apply { clipData = clip }
        (this as MainActivity).activityResultRegistry
            .dispatchResult(request, Activity.RESULT_OK, result)
        settle()
    }

    private fun Activity.teach(label: String) {
        requireViewById<EditText>(R.id.name).setText(label)
        click(R.id.teach)
        settle()
    }

    private fun Teacher.look(frame: Bitmap): String {
        // A tracker holds on to a thing for two frames, and an answer must come twice.
        repeat(4) { onFrame(frame.asPhoto()) }
        settle(this)
        return state.value.answer
    }

    @Test
    fun `objects are taught, found as in Python, and there after a restart`() {
        val screen = start()
        assertContains(app.teacher.look(Pictures.queries.first().first), "No objects yet")
        for ((label, photos) in Pictures.frames("context").groupBy({
            it.second.getString("label")
        }, { it.first })) {
            screen.take(photos.first())
            val rest = photos.drop(1).map { Pictures.saved(Pictures.encoded(it)) }
            if (rest.isNotEmpty()) screen.pick(rest)
            screen.teach(label)
            assertEquals("Learned $label.", screen.text(R.id.status))
        }
        val restarted = Teacher(app).also(::settle)
        val clip = Pictures.frames("clip")
        val python = clip.first().second.getJSONArray("found").getJSONObject(0)
        val label = python.getString("label")
        val boxes = screen.requireViewById<BoxesView>(R.id.boxes)
        for ((shot, answer) in listOf(clip.last() to "Unknown", clip.first() to label)) {
            app.teacher.look(shot.first)
            assertEquals(answer, screen.text(R.id.answer))
            assertEquals(answer, restarted.look(shot.first))
        }
        val box = python.getJSONArray("box").run {
            Box(getDouble(0), getDouble(1), getDouble(2), getDouble(3))
        }
        val found = boxes.sighting.found.single()
        assertTrue(found.box.overlap(box) > 0.5)
        boxes.layout(0, 0, 400, 400)
        assertEquals(RectF(0f, 50f, 400f, 350f), boxes.placeOf(Box(0.0, 0.0, 1.0, 1.0)))
        val drawn = Bitmap.createBitmap(400, 400, Bitmap.Config.ARGB_8888).also {
            boxes.draw(Canvas(it))
        }
        val corner = boxes.placeOf(found.box)
        assertEquals(Color.YELLOW, drawn.getPixel(corner.centerX().toInt(), corner.bottom.toInt()))
    }

    @Test
    fun `an object is listed, and removed with its photos once confirmed`() {
        start().apply { take(Pictures.queries.first().first) }.teach("100% <b>%s")
        val list = launch<ObjectsActivity>()
        assertEquals("100% <b>%s, 1 photo", list.text(R.id.label))
        assertEquals(
            "Remove 100% <b>%s",
            list.requireViewById<View>(R.id.remove).contentDescription
        )
        val library = app.noBackupFilesDir.resolve("library")
        list.click(R.id.remove)
        assertEquals(1, library.list()!!.count { it.endsWith(".jpg") })
        ShadowAlertDialog.getLatestAlertDialog().getButton(
            AlertDialog.BUTTON_POSITIVE
        ).performClick()
        await { list.requireViewById<ViewGroup>(R.id.rows).childCount == 0 }
        assertEquals(setOf(".lock", "library.json", "library.spare.json"), library.list()!!.toSet())
    }

    @Test
    fun `a blank name or a bad file is explained, and the photos stay`() {
        val screen = start()
        screen.take(Pictures.queries.first().first)
        screen.teach(" ")
        assertContains(screen.text(R.id.status), "not blank")
        screen.pick(listOf(Pictures.saved("no image".encodeToByteArray())))
        assertContains(screen.text(R.id.status), "not an image")
        screen.teach("keys")
        assertEquals(mapOf("keys" to 1), app.teacher.state.value.photoCounts)
    }

    @Test
    fun `a damaged photo can be dropped`() {
        val screen = start()
        val (first, second) = Pictures.queries.map { it.first }
        screen.apply { take(first) }.teach("keys")
        app.noBackupFilesDir.walk().single { it.extension == "jpg" }.writeText("")
        screen.apply { take(second) }.teach("mug")
        assertEquals(View.VISIBLE, screen.requireViewById<View>(R.id.repair).visibility)
        screen.click(R.id.repair)
        settle()
        screen.teach("mug")
        assertEquals(mapOf("mug" to 1), app.teacher.state.value.photoCounts)
    }

    @Test
    fun `a damaged index can be repaired`() {
        val screen = start()
        screen.apply { take(Pictures.queries.first().first) }.teach("keys")
        app.noBackupFilesDir.resolve("library/library.json").writeText("{")
        app.teacher.look(Pictures.queries.first().first)
        assertEquals(View.VISIBLE, screen.requireViewById<View>(R.id.repair).visibility)
        screen.click(R.id.repair)
        settle()
        assertEquals("keys", app.teacher.look(Pictures.queries.first().first))
    }

    @Test
    fun `without the camera permission, photos can still be picked`() {
        val screen = launch<MainActivity>().also { settle() }
        assertEquals(CAMERA, shadowOf(screen).lastRequestedPermission.requestedPermissions.single())
        assertContains(screen.text(R.id.answer), "allow the camera")
        assertFalse(screen.requireViewById<View>(R.id.take).isEnabled)
        assertTrue(screen.requireViewById<View>(R.id.pick).isEnabled)
    }

    @Test
    fun `the app allows no backup`() {
        assertEquals(0, app.applicationInfo.flags and ApplicationInfo.FLAG_ALLOW_BACKUP)
    }

    @Test
    fun `every control has a label, and answers are spoken`() {
        fun View.tree(): List<View> = listOf(this) +
            (this as? ViewGroup)?.run {
                List(childCount, ::getChildAt)
            }.orEmpty().flatMap { it.tree() }
        val screen = start()
        val controls = screen.window.decorView.tree().filter { it.isClickable }
        assertTrue(controls.isNotEmpty())
        for (control in controls) {
            val words = (control as TextView).run { hint ?: text }
            assertTrue(words.isNotBlank(), "$control")
        }
        val answer = screen.requireViewById<View>(R.id.answer)
        assertEquals(View.ACCESSIBILITY_LIVE_REGION_POLITE, answer.accessibilityLiveRegion)
    }
}
