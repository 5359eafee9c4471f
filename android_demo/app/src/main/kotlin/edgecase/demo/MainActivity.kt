package edgecase.demo

import android.Manifest.permission.CAMERA
import android.app.Activity
import android.content.Intent
import android.content.pm.PackageManager.PERMISSION_GRANTED
import android.os.Bundle
import android.view.HapticFeedbackConstants
import android.view.View
import android.widget.EditText
import android.widget.ProgressBar
import android.widget.TextView

/** The live camera, what it recognises, and the controls that teach it. */
class MainActivity : Activity() {
    private val teacher get() = app.teacher
    private val hasCamera get() = checkSelfPermission(CAMERA) == PERMISSION_GRANTED
    private var viewfinder: Viewfinder? = null
    private var cameraProblem: Int? = null

    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        setContentView(R.layout.main)
        onClick(R.id.take) {
            it.performHapticFeedback(HapticFeedbackConstants.VIRTUAL_KEY)
            teacher.takePhoto()
        }
        onClick(R.id.pick) { pickPhotos() }
        val name = requireViewById<EditText>(R.id.name)
        onClick(R.id.teach) { teacher.teach("${name.text}".trim()) }
        onClick(R.id.discard) { teacher.discard() }
        onClick(R.id.repair) { teacher.open(repair = true) }
        onClick(R.id.objects) { startActivity(Intent(this, ObjectsActivity::class.java)) }
        onClick(R.id.benchmark) { startActivity(Intent(this, BenchmarkActivity::class.java)) }
        if (!hasCamera && saved == null) requestPermissions(arrayOf(CAMERA), ASK_CAMERA)
    }

    // This also follows the permission dialog, so its answer needs no callback.
    override fun onResume() {
        super.onResume()
        cameraProblem = if (hasCamera) null else R.string.camera_refused
        if (hasCamera) {
            viewfinder = Viewfinder(requireViewById(R.id.viewfinder), teacher::onFrame) {
                cameraProblem = R.string.camera_failed
                show(teacher.state.value)
            }
        }
        teacher.state.observe(this, ::show)
    }

    override fun onPause() {
        teacher.state.forget(this)
        viewfinder?.close()
        viewfinder = null
        super.onPause()
    }

    override fun onActivityResult(request: Int, result: Int, data: Intent?) {
        if (request != PICK_PHOTOS || result != RESULT_OK || data == null) return
        val several = data.clipData?.run { List(itemCount) { getItemAt(it).uri } }
        teacher.pick(several ?: listOfNotNull(data.data))
    }

    // The system's picker grants these photos alone, so the app needs no storage permission.
    private fun pickPhotos() {
        val intent = Intent(Intent.ACTION_GET_CONTENT)
            .setType("image/*")
            .addCategory(Intent.CATEGORY_OPENABLE)
            .putExtra(Intent.EXTRA_ALLOW_MULTIPLE, true)
        startActivityForResult(intent, PICK_PHOTOS)
    }

    private fun show(state: Teacher.State) = with(state) {
        val idle = ready && !busy
        requireViewById<TextView>(R.id.answer).say(cameraProblem?.let { getString(it) } ?: answer)
        requireViewById<TextView>(R.id.status).say(status)
        requireViewById<ProgressBar>(R.id.progress).progress = if (busy) percent else 0
        view(R.id.take).isEnabled = ready && cameraProblem == null
        view(R.id.pick).isEnabled = idle
        view(R.id.teach).isEnabled = idle && draft.isNotEmpty()
        view(R.id.discard).isEnabled = idle && draft.isNotEmpty()
        view(R.id.benchmark).isEnabled = !busy
        view(R.id.repair).visibility = if (damaged) View.VISIBLE else View.GONE
    }

    private fun view(id: Int) = requireViewById<View>(id)

    private fun onClick(id: Int, action: (View) -> Unit) = view(id).setOnClickListener(action)

    private companion object {
        const val ASK_CAMERA = 1
        const val PICK_PHOTOS = 2
    }
}
