package edgecase.demo

import android.Manifest.permission.CAMERA
import android.view.View
import kotlin.test.Test
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner
import org.robolectric.RuntimeEnvironment
import org.robolectric.Shadows.shadowOf

@RunWith(RobolectricTestRunner::class)
class ViewfinderTest {
    @Test
    fun `a device without a back camera says so, and can still pick photos`() {
        val app = RuntimeEnvironment.getApplication().app
        shadowOf(app).grantPermissions(CAMERA)
        val screen = launch<MainActivity>()
        await { app.teacher.state.value.ready }
        await { screen.text(R.id.answer) == app.getString(R.string.camera_failed) }
        assertFalse(screen.requireViewById<View>(R.id.take).isEnabled)
        assertTrue(screen.requireViewById<View>(R.id.pick).isEnabled)
    }
}
