package edgecase.demo.benchmark

import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.text.selection.SelectionContainer
import androidx.compose.foundation.verticalScroll
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.PlayArrow
import androidx.compose.material.icons.filled.Share
import androidx.compose.material3.FilterChip
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableIntStateOf
import androidx.compose.runtime.saveable.rememberSaveable
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.semantics.LiveRegionMode
import androidx.compose.ui.semantics.liveRegion
import androidx.compose.ui.semantics.semantics
import androidx.compose.ui.text.font.FontFamily
import androidx.compose.ui.unit.dp
import androidx.lifecycle.compose.collectAsStateWithLifecycle
import edgecase.demo.R
import edgecase.demo.ui.Action
import edgecase.demo.ui.Actions
import edgecase.demo.ui.Hint
import edgecase.demo.ui.TitleBar

@Composable
fun BenchmarkScreen(benchmarker: Benchmarker, onShare: (String) -> Unit, onBack: () -> Unit) {
    val state by benchmarker.state.collectAsStateWithLifecycle()
    var chosen by rememberSaveable { mutableIntStateOf(0) }
    Column {
        TitleBar(stringResource(R.string.benchmark), state.progress, onBack)
        Column(
            Modifier.verticalScroll(rememberScrollState()).padding(16.dp),
            Arrangement.spacedBy(8.dp)
        ) {
            Hint(stringResource(R.string.benchmark_text))
            Actions {
                for ((index, format) in state.formats.withIndex()) {
                    val name = @Composable { Text("$format") }
                    FilterChip(index == chosen, { chosen = index }, name, enabled = !state.started)
                }
            }
            Actions {
                val canRun = state.formats.isNotEmpty() && !state.started
                Action(Icons.Default.PlayArrow, R.string.run, canRun, isMain = true) {
                    benchmarker.run(state.formats[chosen])
                }
                Action(Icons.Default.Share, R.string.share, state.json.isNotEmpty()) {
                    onShare(state.json)
                }
            }
            Text(state.status, Modifier.semantics { liveRegion = LiveRegionMode.Polite })
            SelectionContainer {
                val style = MaterialTheme.typography.bodySmall
                Text(state.json, fontFamily = FontFamily.Monospace, style = style)
            }
        }
    }
}
