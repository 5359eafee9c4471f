package edgecase.demo.ui

import androidx.annotation.StringRes
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.verticalScroll
import androidx.compose.material3.AlertDialog
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Text
import androidx.compose.material3.TextButton
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.res.stringResource
import edgecase.demo.R

/** A dialog with the answers Cancel and [agree]. Either calls [onClose]. */
@Composable
fun Question(question: String, @StringRes agree: Int, onClose: () -> Unit, onAgree: () -> Unit) =
    AlertDialog(
        onDismissRequest = onClose,
        confirmButton = {
            val onClick = {
                onClose()
                onAgree()
            }
            TextButton(onClick) { Text(stringResource(agree)) }
        },
        dismissButton = { TextButton(onClose) { Text(stringResource(R.string.cancel)) } },
        text = {
            val scrolling = Modifier.verticalScroll(rememberScrollState())
            Text(question, scrolling, style = MaterialTheme.typography.titleMedium)
        }
    )
