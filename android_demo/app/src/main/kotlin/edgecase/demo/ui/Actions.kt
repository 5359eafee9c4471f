package edgecase.demo.ui

import androidx.annotation.StringRes
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.FlowRow
import androidx.compose.foundation.layout.FlowRowScope
import androidx.compose.foundation.layout.PaddingValues
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.heightIn
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.layout.widthIn
import androidx.compose.material3.Button
import androidx.compose.material3.ButtonDefaults
import androidx.compose.material3.Icon
import androidx.compose.material3.IconButton
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.painter.Painter
import androidx.compose.ui.graphics.vector.ImageVector
import androidx.compose.ui.platform.LocalDensity
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.unit.dp

/** Buttons that share a row, and take more rows when the text is large. */
@Composable
fun Actions(content: @Composable FlowRowScope.() -> Unit) = FlowRow(
    Modifier.fillMaxWidth(),
    Arrangement.spacedBy(8.dp),
    Arrangement.spacedBy(4.dp),
    content = content
)

@Composable
fun FlowRowScope.Action(
    icon: ImageVector,
    @StringRes text: Int,
    isEnabled: Boolean = true,
    isMain: Boolean = false,
    onClick: () -> Unit
) = Button(
    onClick,
    Modifier.weight(1f).widthIn(min = 148.dp * LocalDensity.current.fontScale).heightIn(48.dp),
    isEnabled,
    colors = with(ButtonDefaults) { if (isMain) buttonColors() else filledTonalButtonColors() },
    contentPadding = PaddingValues(12.dp, 8.dp)
) {
    Icon(icon, null, Modifier.padding(end = 8.dp).size(20.dp))
    Text(stringResource(text))
}

@Composable
fun IconAction(
    icon: Painter,
    @StringRes text: Int,
    isEnabled: Boolean = true,
    onClick: () -> Unit
) = IconButton(onClick, enabled = isEnabled) { Icon(icon, stringResource(text)) }
