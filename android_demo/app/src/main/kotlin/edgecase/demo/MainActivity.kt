package edgecase.demo

import android.Manifest.permission.CAMERA
import android.content.Intent
import android.content.pm.PackageManager.PERMISSION_GRANTED
import android.os.Bundle
import android.view.HapticFeedbackConstants
import android.view.View
import android.widget.EditText
import android.widget.ProgressBar
import android.widget.TextView
import androidx.activity.ComponentActivity
import androidx.activity.result.contract.ActivityResultContracts.GetMultipleContents
import androidx.activity.result.contract.ActivityResultContracts.RequestPermission

/** The live camera, what it recognises, and the controls that teach it. */
class MainActivity : ComponentActivity() {
    private val teacher get() = app.teacher
    private val hasCamera get() = checkSelfPermission(CAMERA) == PERMISSION_GRANTED
    private var cameraProblem: Int? = null

    // The screen comes back to the front after the dialog, so its answer needs no callback.
    private val askPermission = registerForActivityResult(RequestPermission()) {}

    // The system's picker grants these photos alone, so the app needs no storage permission.
    private val pickPhotos = registerForActivityResult(GetMultipleContents()) {
        if (it.isNotEmpty()) teacher.pick(it)
    }

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        setContentView(R.layout.main)
        onClick(R.id.take) {
            it.performHapticFeedback(HapticFeedbackConstants.VIRTUAL_KEY)
            teacher.takePhoto()
        }
        onClick(R.id.pick) { pickPhotos.launch("image/*") }
        val name = requireViewById<EditText>(R.id.name)
        onClick(R.id.teach) { teacher.teach("${name.text}".trim()) }
        onClick(R.id.discard) { teacher.discard() }
        onClick(R.id.repair) { teacher.open(repair = true) }
        onClick(R.id.objects) { startActivity(Intent(this, ObjectsActivity::class.java)) }
        onClick(R.id.benchmark) { startActivity(Intent(this, BenchmarkActivity::class.java)) }
        if (!hasCamera && savedInstanceState == null) askPermission.launch(CAMERA)
        whileInFront { teacher.state.collect(::show) }
        whileInFront {
            showCameraProblem(R.string.camera_refused.takeUnless { hasCamera })
            if (hasCamera) {
                showCamera(requireViewById(R.id.viewfinder), teacher::onFrame) { works ->
                    showCameraProblem(R.string.camera_failed.takeUnless { works })
                }
            }
        }
    }

    private fun showCameraProblem(problem: Int?) {
        cameraProblem = problem
        show(teacher.state.value)
    }

    private fun show(state: Teacher.State) = with(state) {
        val idle = ready && !busy
        requireViewById<TextView>(R.id.answer).say(cameraProblem?.let { getString(it) } ?: answer)
        requireViewById<BoxesView>(R.id.boxes).sighting =
            if (cameraProblem == null) sighting else Sighting()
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
}
