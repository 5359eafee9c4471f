package edgecase.demo.objects

import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.heightIn
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.verticalScroll
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Close
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Surface
import androidx.compose.material3.Text
import androidx.compose.material3.TextButton
import androidx.compose.runtime.Composable
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.vector.rememberVectorPainter
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.semantics.LiveRegionMode
import androidx.compose.ui.semantics.liveRegion
import androidx.compose.ui.semantics.semantics
import androidx.compose.ui.unit.dp
import edgecase.demo.R
import edgecase.demo.ui.IconAction

/** The SDK's last refusal. It lies below the screen, so that it hides no control. */
@Composable
fun ProblemBanner(objects: ObjectsModel) {
    val problem = objects.problem ?: return
    Surface(
        Modifier.padding(8.dp),
        MaterialTheme.shapes.medium,
        MaterialTheme.colorScheme.errorContainer
    ) {
        Row(Modifier.padding(start = 16.dp), verticalAlignment = Alignment.CenterVertically) {
            Text(
                if (objects.isDamaged) stringResource(R.string.damaged) else problem.message,
                Modifier.weight(1f).heightIn(max = 120.dp).verticalScroll(rememberScrollState())
                    .padding(vertical = 12.dp).semantics { liveRegion = LiveRegionMode.Assertive },
                style = MaterialTheme.typography.bodyMedium
            )
            if (objects.isDamaged) {
                TextButton({ objects.open(repair = true) }) {
                    val color = MaterialTheme.colorScheme.onErrorContainer
                    Text(stringResource(R.string.repair), color = color)
                }
            }
            IconAction(rememberVectorPainter(Icons.Default.Close), R.string.dismiss) {
                objects.problem = null
            }
        }
    }
}
