package edgecase.demo.benchmark

import android.app.Activity
import android.os.Bundle
import android.view.WindowManager

/** Keeps a benchmark over adb in front, where Android gives an app its fastest cores. */
class ForegroundActivity : Activity() {
    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        window.addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON)
    }
}
