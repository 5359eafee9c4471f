package edgecase.demo

import android.media.AudioManager
import android.os.Bundle
import androidx.activity.ComponentActivity
import androidx.activity.viewModels
import androidx.lifecycle.viewmodel.initializer
import androidx.lifecycle.viewmodel.viewModelFactory
import edgecase.demo.camera.CameraAccess
import edgecase.demo.ui.setThemedContent

class MainActivity : ComponentActivity() {
    private val model by viewModels<AppModel> {
        viewModelFactory { initializer { AppModel(app) } }
    }

    override fun onCreate(savedInstanceState: Bundle?) {
        super.onCreate(savedInstanceState)
        volumeControlStream = AudioManager.STREAM_MUSIC // That of the voice.
        setThemedContent { App(model) }
        if (savedInstanceState == null) CameraAccess(this).run { if (!isAllowed) ask() }
    }
}
