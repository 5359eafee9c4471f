package edgecase.demo

import androidx.compose.ui.semantics.SemanticsProperties
import androidx.compose.ui.semantics.getOrNull
import androidx.compose.ui.test.hasAnyAncestor
import androidx.compose.ui.test.hasClickAction
import androidx.compose.ui.test.hasScrollAction
import androidx.compose.ui.test.junit4.ComposeTestRule
import androidx.compose.ui.unit.toSize
import com.github.takahirom.roborazzi.ExperimentalRoborazziApi
import com.github.takahirom.roborazzi.captureScreenRoboImage
import kotlin.test.assertTrue

enum class Look(val qualifiers: String, val fontScale: Float) {
    PORTRAIT("w411dp-h891dp-port-notnight-xhdpi", 1f),
    LANDSCAPE("w891dp-h411dp-land-notnight-xhdpi", 1f),

    // A small phone, with the largest text that Android offers.
    PORTRAIT_DARK_LARGE("w360dp-h640dp-port-night-xhdpi", 2f),
    LANDSCAPE_DARK_LARGE("w640dp-h360dp-land-night-xhdpi", 2f)
}

@OptIn(ExperimentalRoborazziApi::class)
fun saveScreenshot(name: String, look: Look) {
    val folder = System.getProperty("edgecase.screenshots")
    captureScreenRoboImage("$folder/${look.name.lowercase()}/$name.png")
}

/** TalkBack must have a name for each control, and each must be on the screen or scroll onto it. */
fun checkAccessibility(compose: ComposeTestRule, screen: String) {
    val controls = compose.onAllNodes(hasClickAction()).fetchSemanticsNodes()
    assertTrue(controls.isNotEmpty(), screen)
    for (control in controls) {
        val name = listOf(SemanticsProperties.Text, SemanticsProperties.ContentDescription)
            .flatMap { control.config.getOrNull(it).orEmpty() }.joinToString()
        assertTrue(name.isNotBlank(), "$screen has a control with no name: ${control.config}")
        val isWhole = control.boundsInRoot.size == control.size.toSize()
        val isReachable = isWhole || hasAnyAncestor(hasScrollAction()).matches(control)
        assertTrue(isReachable && control.size.height > 0, "$screen hides $name.")
    }
}
