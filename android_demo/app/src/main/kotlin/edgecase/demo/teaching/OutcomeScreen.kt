package edgecase.demo.teaching

import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.Row
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.lazy.LazyRow
import androidx.compose.foundation.lazy.items
import androidx.compose.foundation.rememberScrollState
import androidx.compose.foundation.verticalScroll
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Add
import androidx.compose.material.icons.filled.Edit
import androidx.compose.material.icons.filled.Info
import androidx.compose.material3.Button
import androidx.compose.material3.Icon
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Surface
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.LocalResources
import androidx.compose.ui.res.pluralStringResource
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.unit.dp
import edgecase.demo.AppModel
import edgecase.demo.R
import edgecase.demo.Screen
import edgecase.demo.objects.ObjectsModel
import edgecase.demo.objects.Thumbnail
import edgecase.demo.ui.Action
import edgecase.demo.ui.Actions
import edgecase.demo.ui.Headline
import edgecase.demo.ui.Hint
import edgecase.demo.ui.TitleBar

/** What was learned, and the lesson's advice with the photos that it concerns. */
@Composable
fun OutcomeScreen(model: AppModel, outcome: Outcome) = Column {
    val label = outcome.label
    TitleBar(label ?: stringResource(R.string.not_mine), model.objects.progress, model::back) {
        Button(model::back, Modifier.padding(horizontal = 12.dp)) {
            Text(stringResource(R.string.done))
        }
    }
    Column(
        Modifier.verticalScroll(rememberScrollState()).padding(16.dp),
        Arrangement.spacedBy(16.dp)
    ) {
        Row(Modifier, Arrangement.spacedBy(16.dp), Alignment.CenterVertically) {
            val index = outcome.first.takeIf { label == null }
            Thumbnail(model.objects, label, Modifier.size(96.dp), index)
            Column {
                Headline(outcome.headline(LocalResources.current))
                Hint(pluralStringResource(R.plurals.kept, outcome.kept, outcome.kept))
            }
        }
        for (tip in outcome.tips) TipCard(model.objects, label, tip)
        Actions {
            Action(Icons.Default.Add, R.string.add_photos, model.objects.canEdit) {
                model.showInstead(Screen.Teach(Draft.of(label)))
            }
            Action(Icons.Default.Edit, R.string.review_photos, model.objects.canEdit) {
                model.showInstead(Screen.Photos(label))
            }
        }
    }
}

@Composable
private fun TipCard(objects: ObjectsModel, label: String?, tip: Tip) = Surface(
    shape = MaterialTheme.shapes.large,
    color = MaterialTheme.colorScheme.tertiaryContainer
) {
    Row(Modifier.fillMaxWidth().padding(16.dp), Arrangement.spacedBy(16.dp)) {
        Icon(Icons.Default.Info, null)
        Column(verticalArrangement = Arrangement.spacedBy(12.dp)) {
            Text(tip.advice.sentence(LocalResources.current))
            if (tip.photos.isNotEmpty()) {
                LazyRow(horizontalArrangement = Arrangement.spacedBy(8.dp)) {
                    items(tip.photos) { Thumbnail(objects, label, Modifier.size(64.dp), it) }
                }
            }
        }
    }
}
