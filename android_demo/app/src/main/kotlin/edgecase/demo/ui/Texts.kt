package edgecase.demo.ui

import androidx.annotation.StringRes
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.fillMaxSize
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.text.KeyboardOptions
import androidx.compose.foundation.verticalScroll
import androidx.compose.material3.Icon
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.OutlinedTextField
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.painter.Painter
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.text.input.KeyboardCapitalization
import androidx.compose.ui.text.style.TextAlign
import androidx.compose.ui.text.style.TextOverflow
import androidx.compose.ui.unit.dp
import edgecase.demo.R

@Composable
fun Headline(text: String, modifier: Modifier = Modifier, maxLines: Int = Int.MAX_VALUE) = Text(
    text,
    modifier,
    overflow = TextOverflow.Ellipsis,
    maxLines = maxLines,
    style = MaterialTheme.typography.titleLarge
)

@Composable
fun Hint(text: String) = Text(
    text,
    color = MaterialTheme.colorScheme.onSurfaceVariant,
    style = MaterialTheme.typography.bodyMedium
)

@Composable
fun NameField(name: String, onChange: (String) -> Unit) = OutlinedTextField(
    name,
    onChange,
    Modifier.fillMaxWidth(),
    label = { Text(stringResource(R.string.name)) },
    keyboardOptions = KeyboardOptions(KeyboardCapitalization.Sentences),
    singleLine = true
)

/** Fills a space that has nothing to show with the reason, and with what to do. */
@Composable
fun Notice(
    icon: Painter,
    @StringRes title: Int,
    @StringRes text: Int,
    action: @Composable () -> Unit = {}
) {
    val spacing = Arrangement.spacedBy(12.dp, Alignment.CenterVertically)
    Column(Modifier.fillMaxSize().padding(16.dp), spacing, Alignment.CenterHorizontally) {
        // Only the words scroll, so that large text does not push the action out of sight.
        val words = Modifier.weight(1f, fill = false).verticalScroll(rememberScrollState())
        Column(words, spacing, Alignment.CenterHorizontally) {
            val type = MaterialTheme.typography
            Icon(icon, null, Modifier.size(48.dp), MaterialTheme.colorScheme.primary)
            Text(stringResource(title), textAlign = TextAlign.Center, style = type.titleLarge)
            Text(stringResource(text), textAlign = TextAlign.Center, style = type.bodyMedium)
        }
        action()
    }
}
