package example.things

import android.app.Activity
import android.os.Bundle
import android.view.Gravity
import android.widget.TextView
import edgecase.EdgeCaseError
import kotlinx.coroutines.MainScope
import kotlinx.coroutines.cancel
import kotlinx.coroutines.launch

class MainActivity : Activity() {
    private val scope = MainScope()

    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        val shared = intent.clipData ?: return finish()
        val photos = List(shared.itemCount) { shared.getItemAt(it).uri }
        val answer = TextView(this).apply { gravity = Gravity.CENTER }
        setContentView(answer)
        scope.launch {
            answer.text = try {
                recognise(applicationContext, photos.dropLast(1), photos.last())
            } catch (error: EdgeCaseError) {
                error.message
            }
        }
    }

    override fun onDestroy() {
        scope.cancel()
        super.onDestroy()
    }
}
