package edgecase.demo

import android.annotation.SuppressLint
import android.content.Context
import android.graphics.ImageFormat
import android.graphics.Matrix
import android.graphics.SurfaceTexture
import android.hardware.camera2.CameraAccessException
import android.hardware.camera2.CameraCaptureSession
import android.hardware.camera2.CameraCharacteristics
import android.hardware.camera2.CameraDevice
import android.hardware.camera2.CameraManager
import android.hardware.camera2.params.OutputConfiguration
import android.hardware.camera2.params.SessionConfiguration
import android.media.ImageReader
import android.os.Handler
import android.os.HandlerThread
import android.os.SystemClock
import android.util.Size
import android.view.Surface
import android.view.TextureView
import edgecase.Photo
import edgecase.android.toPhoto
import kotlin.math.abs

/**
 * Shows the back camera in a square [view] until [close], and hands a few upright frames a second
 * to [onFrame], off the main thread. The caller holds the camera permission.
 */
class Viewfinder(
    private val view: TextureView,
    private val onFrame: (Photo) -> Unit,
    private val onFailure: () -> Unit
) : AutoCloseable {
    private val manager = view.context.getSystemService(Context.CAMERA_SERVICE) as CameraManager

    // These belong to the camera's thread.
    private val resources = ArrayList<AutoCloseable>()
    private var closed = false
    private var nextFrameAt = 0L

    init {
        view.surfaceTextureListener = object : TextureView.SurfaceTextureListener {
            override fun onSurfaceTextureAvailable(texture: SurfaceTexture, w: Int, h: Int) {
                onCameraThread { open(texture) }
            }

            override fun onSurfaceTextureSizeChanged(texture: SurfaceTexture, w: Int, h: Int) = Unit

            override fun onSurfaceTextureUpdated(texture: SurfaceTexture) = Unit

            override fun onSurfaceTextureDestroyed(texture: SurfaceTexture) = true
        }
        view.surfaceTexture?.let { onCameraThread { open(it) } }
    }

    override fun close() {
        view.surfaceTextureListener = null
        handler.post(::release)
    }

    @SuppressLint("MissingPermission")
    private fun open(texture: SurfaceTexture) {
        val (id, camera) = manager.cameraIdList.map { it to manager.getCameraCharacteristics(it) }
            .find { it.second[CameraCharacteristics.LENS_FACING] == BACK } ?: return fail()
        val sensorDegrees = camera[CameraCharacteristics.SENSOR_ORIENTATION] ?: 0
        val size = camera[CameraCharacteristics.SCALER_STREAM_CONFIGURATION_MAP]
            ?.getOutputSizes(ImageFormat.YUV_420_888)
            ?.minByOrNull { abs(it.width - 640) + abs(it.height - 480) } ?: return fail()
        texture.setDefaultBufferSize(size.width, size.height)
        val preview = Surface(texture).also { resources += AutoCloseable(it::release) }
        val reader = ImageReader.newInstance(size.width, size.height, ImageFormat.YUV_420_888, 2)
        resources += reader
        reader.setOnImageAvailableListener({ guarded { read(it, size, sensorDegrees) } }, handler)
        val callback = object : CameraDevice.StateCallback() {
            override fun onOpened(device: CameraDevice) {
                if (closed) return device.close()
                resources += device
                guarded { stream(device, listOf(preview, reader.surface)) }
            }

            override fun onDisconnected(device: CameraDevice) {
                device.close()
                fail()
            }

            override fun onError(device: CameraDevice, error: Int) = onDisconnected(device)
        }
        manager.openCamera(id, callback, handler)
    }

    private fun stream(device: CameraDevice, surfaces: List<Surface>) {
        val request = device.createCaptureRequest(CameraDevice.TEMPLATE_PREVIEW)
        surfaces.forEach(request::addTarget)
        val callback = object : CameraCaptureSession.StateCallback() {
            override fun onConfigured(session: CameraCaptureSession) {
                session.setRepeatingRequest(request.build(), null, handler)
            }

            override fun onConfigureFailed(session: CameraCaptureSession) = fail()
        }
        device.createCaptureSession(
            SessionConfiguration(
                SessionConfiguration.SESSION_REGULAR,
                surfaces.map { OutputConfiguration(it) },
                { task -> onCameraThread(task::run) },
                callback
            )
        )
    }

    private fun read(reader: ImageReader, size: Size, sensorDegrees: Int) {
        reader.acquireLatestImage()?.use { image ->
            val now = SystemClock.elapsedRealtime()
            if (now < nextFrameAt) return
            nextFrameAt = now + FRAME_INTERVAL_MS
            // Asked each time, since a half turn does not restart the activity.
            val displayDegrees = 90 * (view.display?.rotation ?: return)
            view.post { cropPreview(size, sensorDegrees, displayDegrees) }
            onFrame(image.toPhoto(sensorDegrees - displayDegrees))
        }
    }

    /** The view stretches the frame to fit, upright for the phone's natural orientation. */
    private fun cropPreview(size: Size, sensorDegrees: Int, displayDegrees: Int) {
        val side = minOf(size.width, size.height).toFloat()
        val stretch = listOf(size.width / side, size.height / side)
        val (across, down) = if (sensorDegrees % 180 == 0) stretch else stretch.asReversed()
        val centre = view.width / 2f
        val transform = Matrix()
        transform.setScale(across, down, centre, centre)
        transform.postRotate(-displayDegrees.toFloat(), centre, centre)
        view.setTransform(transform)
    }

    private fun onCameraThread(task: () -> Unit) {
        handler.post { guarded(task) }
    }

    // The system can take the camera, or the view's surface, away between any two calls.
    private fun guarded(task: () -> Unit) {
        try {
            if (!closed) task()
        } catch (error: Exception) {
            when (error) {
                is CameraAccessException, is SecurityException -> fail()
                is IllegalStateException, is IllegalArgumentException -> fail()
                else -> throw error
            }
        }
    }

    private fun fail() {
        if (!closed) view.post(onFailure)
        release()
    }

    private fun release() {
        closed = true
        resources.asReversed().forEach(AutoCloseable::close)
        resources.clear()
    }

    private companion object {
        const val BACK = CameraCharacteristics.LENS_FACING_BACK

        /** Faster answers would warm the phone and help no one. */
        const val FRAME_INTERVAL_MS = 150

        /** One for all viewfinders, so that each has let go of the camera before the next opens. */
        val handler by lazy { Handler(HandlerThread("camera").apply { start() }.looper) }
    }
}
