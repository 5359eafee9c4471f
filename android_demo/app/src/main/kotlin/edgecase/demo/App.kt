package edgecase.demo

import androidx.activity.compose.BackHandler
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Column
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import edgecase.demo.objects.ObjectsScreen
import edgecase.demo.objects.PhotosScreen
import edgecase.demo.objects.ProblemBanner
import edgecase.demo.teaching.OutcomeScreen

@Composable
fun App(model: AppModel) {
    val screen = model.screen
    BackHandler(enabled = screen != Screen.Find, onBack = model::back)
    Column {
        Box(Modifier.weight(1f)) {
            when (screen) {
                // One call, so that the camera goes on running between the two.
                Screen.Find, is Screen.Teach ->
                    CameraScreen(model, (screen as? Screen.Teach)?.draft)

                is Screen.Learned -> OutcomeScreen(model, screen.outcome)

                Screen.Objects -> ObjectsScreen(model)

                is Screen.Photos -> PhotosScreen(model, screen.label)
            }
        }
        ProblemBanner(model.objects)
    }
}
