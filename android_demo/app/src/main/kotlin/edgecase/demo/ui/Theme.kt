package edgecase.demo.ui

import androidx.activity.ComponentActivity
import androidx.activity.compose.setContent
import androidx.activity.enableEdgeToEdge
import androidx.compose.foundation.isSystemInDarkTheme
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.foundation.layout.safeDrawingPadding
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Surface
import androidx.compose.material3.darkColorScheme
import androidx.compose.material3.lightColorScheme
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.Color

/** For what is drawn over a picture, in either theme. */
val Highlight = Color(0xFF6FF7E0)

private val Light = lightColorScheme(
    primary = Color(0xFF006B5F),
    secondaryContainer = Color(0xFFCCE8E2),
    onSecondaryContainer = Color(0xFF06201C),
    tertiaryContainer = Color(0xFFFFE8B8),
    onTertiaryContainer = Color(0xFF281900),
    surface = Color(0xFFF5FAF8),
    onSurface = Color(0xFF171D1B),
    onSurfaceVariant = Color(0xFF3F4946),
    surfaceContainerHigh = Color(0xFFE4EAE7),
    surfaceContainerHighest = Color(0xFFDEE4E1),
    outline = Color(0xFF6F7976),
    outlineVariant = Color(0xFFBEC9C5)
)

private val Dark = darkColorScheme(
    primary = Color(0xFF82D5C6),
    onPrimary = Color(0xFF003731),
    secondaryContainer = Color(0xFF334B47),
    onSecondaryContainer = Color(0xFFCCE8E2),
    tertiaryContainer = Color(0xFF564419),
    onTertiaryContainer = Color(0xFFFFE8B8),
    surface = Color(0xFF0E1513),
    onSurface = Color(0xFFDEE4E1),
    onSurfaceVariant = Color(0xFFBEC9C5),
    surfaceContainerHigh = Color(0xFF252B2A),
    surfaceContainerHighest = Color(0xFF303634),
    outline = Color(0xFF899390),
    outlineVariant = Color(0xFF3F4946)
)

/** Shows [content] in the app's colours, clear of the system's bars and of the keyboard. */
fun ComponentActivity.setThemedContent(content: @Composable () -> Unit) {
    enableEdgeToEdge()
    setContent {
        MaterialTheme(if (isSystemInDarkTheme()) Dark else Light) {
            Surface(Modifier.fillMaxSize()) { Box(Modifier.safeDrawingPadding()) { content() } }
        }
    }
}
