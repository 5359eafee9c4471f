package edgecase.demo

import androidx.activity.compose.setContent
import androidx.compose.runtime.LaunchedEffect
import kotlin.test.Test
import kotlin.test.assertSame
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.withContext
import org.junit.Rule
import org.junit.runner.RunWith
import org.robolectric.RobolectricTestRunner

@RunWith(RobolectricTestRunner::class)
class UserTest {
    @get:Rule
    val user = User()

    @Test
    fun `an effect comes back to the main thread, as on a phone`() {
        var thread: Thread? = null
        user.startApp()
        user.activity.setContent {
            LaunchedEffect(Unit) {
                withContext(Dispatchers.IO) { Thread.sleep(100) }
                thread = Thread.currentThread()
            }
        }
        user.await { thread != null }
        assertSame(user.activity.mainLooper.thread, thread)
    }
}
