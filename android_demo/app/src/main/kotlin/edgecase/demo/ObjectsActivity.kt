package edgecase.demo

import android.app.AlertDialog
import android.os.Bundle
import android.view.View
import android.view.ViewGroup
import android.widget.TextView
import androidx.activity.ComponentActivity

/** Lists the objects, and removes them. */
class ObjectsActivity : ComponentActivity() {
    private var listed: Map<String, Int>? = null

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        setContentView(R.layout.objects)
        whileInFront { app.teacher.state.collect(::show) }
    }

    private fun show(state: Teacher.State) {
        val hint = if (state.photoCounts.isEmpty()) getString(R.string.nothing_taught) else ""
        requireViewById<TextView>(R.id.status).say(state.status.ifEmpty { hint })
        // New rows would lose TalkBack's place.
        if (state.photoCounts == listed) return
        listed = state.photoCounts
        val rows = requireViewById<ViewGroup>(R.id.rows)
        rows.removeAllViews()
        for ((label, photos) in state.photoCounts) rows.addView(row(label, photos, rows))
    }

    private fun row(label: String, photos: Int, rows: ViewGroup): View {
        val row = layoutInflater.inflate(R.layout.object_row, rows, false)
        row.requireViewById<TextView>(R.id.label).text =
            resources.getQuantityString(R.plurals.object_row, photos, label, photos)
        row.requireViewById<View>(R.id.remove).apply {
            contentDescription = getString(R.string.remove_object, label)
            setOnClickListener { confirmRemoval(label) }
        }
        return row
    }

    private fun confirmRemoval(label: String) {
        AlertDialog.Builder(this)
            .setMessage(getString(R.string.confirm_removal, label))
            .setPositiveButton(R.string.remove) { _, _ -> app.teacher.remove(label) }
            .setNegativeButton(android.R.string.cancel, null)
            .show()
    }
}
