package edgecase.demo.ui

import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.RowScope
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.padding
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.automirrored.filled.ArrowBack
import androidx.compose.material3.ExperimentalMaterial3Api
import androidx.compose.material3.LinearProgressIndicator
import androidx.compose.material3.Text
import androidx.compose.material3.TopAppBar
import androidx.compose.runtime.Composable
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.vector.rememberVectorPainter
import androidx.compose.ui.semantics.heading
import androidx.compose.ui.semantics.paneTitle
import androidx.compose.ui.semantics.semantics
import androidx.compose.ui.text.style.TextOverflow
import androidx.compose.ui.unit.dp
import edgecase.demo.R

/** A screen's title, over a line that shows [progress] while there is any. */
@OptIn(ExperimentalMaterial3Api::class)
@Composable
fun TitleBar(
    title: String,
    progress: Float?,
    onBack: (() -> Unit)? = null,
    actions: @Composable RowScope.() -> Unit = {}
) = Box(Modifier.semantics { paneTitle = title }) {
    TopAppBar(
        title = {
            val heading = Modifier.semantics { heading() }
            Text(title, heading, overflow = TextOverflow.Ellipsis, maxLines = 1)
        },
        navigationIcon = {
            val arrow = rememberVectorPainter(Icons.AutoMirrored.Default.ArrowBack)
            if (onBack != null) IconAction(arrow, R.string.back, onClick = onBack)
        },
        actions = actions
    )
    if (progress != null) {
        val line = Modifier.align(Alignment.BottomCenter).fillMaxWidth().padding(horizontal = 16.dp)
        if (progress == 0f) {
            LinearProgressIndicator(line)
        } else {
            LinearProgressIndicator({ progress }, line)
        }
    }
}
