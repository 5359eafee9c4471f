package edgecase.demo.camera

import android.Manifest.permission.CAMERA
import android.app.Activity
import android.content.Intent
import android.content.pm.PackageManager
import android.net.Uri
import android.provider.Settings
import androidx.activity.compose.LocalActivity
import androidx.compose.runtime.Composable
import androidx.compose.runtime.Stable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.remember
import androidx.compose.runtime.setValue
import androidx.lifecycle.Lifecycle
import androidx.lifecycle.compose.LifecycleEventEffect

/** Whether the app may use the camera, and whether that works. */
@Stable
class CameraAccess(private val activity: Activity) {
    var isAllowed by mutableStateOf(isGranted())
        private set
    var hasFailed by mutableStateOf(false)

    val works get() = isAllowed && !hasFailed

    fun check() {
        isAllowed = isGranted()
    }

    fun ask() = activity.requestPermissions(arrayOf(CAMERA), 0)

    /** Once the system no longer asks, only its settings can allow it. */
    fun askAgain() {
        if (activity.shouldShowRequestPermissionRationale(CAMERA)) return ask()
        val app = Uri.fromParts("package", activity.packageName, null)
        activity.startActivity(Intent(Settings.ACTION_APPLICATION_DETAILS_SETTINGS, app))
    }

    private fun isGranted() =
        activity.checkSelfPermission(CAMERA) == PackageManager.PERMISSION_GRANTED
}

/** The activity resumes after the system's question or settings, so neither needs a callback. */
@Composable
fun rememberCameraAccess(): CameraAccess {
    val activity = checkNotNull(LocalActivity.current)
    val access = remember(activity) { CameraAccess(activity) }
    LifecycleEventEffect(Lifecycle.Event.ON_RESUME, onEvent = access::check)
    return access
}
