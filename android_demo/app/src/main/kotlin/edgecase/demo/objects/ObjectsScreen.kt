package edgecase.demo.objects

import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.lazy.grid.items
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Add
import androidx.compose.material3.Button
import androidx.compose.material3.Card
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.vector.rememberVectorPainter
import androidx.compose.ui.res.painterResource
import androidx.compose.ui.res.pluralStringResource
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.text.font.FontStyle
import androidx.compose.ui.text.style.TextOverflow
import androidx.compose.ui.unit.dp
import edgecase.demo.AppModel
import edgecase.demo.R
import edgecase.demo.Screen
import edgecase.demo.teaching.Draft
import edgecase.demo.ui.Hint
import edgecase.demo.ui.IconAction
import edgecase.demo.ui.Notice
import edgecase.demo.ui.Tiles
import edgecase.demo.ui.TitleBar

@Composable
fun ObjectsScreen(model: AppModel) = Column {
    val objects = model.objects
    val teach = { model.show(Screen.Teach(Draft.ofNewObject())) }
    TitleBar(stringResource(R.string.objects), objects.progress, model::back) {
        IconAction(rememberVectorPainter(Icons.Default.Add), R.string.teach, objects.canEdit, teach)
    }
    val labels = (objects.all.map { it.label } + null).filter { objects.photoCount(it) > 0 }
    if (labels.isEmpty()) {
        val icon = painterResource(R.drawable.grid)
        Notice(icon, R.string.nothing_taught, R.string.nothing_taught_text) {
            Button(teach, enabled = objects.canEdit) { Text(stringResource(R.string.teach)) }
        }
    } else {
        Tiles(150.dp) {
            items(labels) { ObjectCard(objects, it) { model.show(Screen.Photos(it)) } }
        }
    }
}

@Composable
private fun ObjectCard(objects: ObjectsModel, label: String?, onClick: () -> Unit) = Card(onClick) {
    val count = objects.photoCount(label)
    Thumbnail(objects, label, Modifier.fillMaxWidth())
    Column(Modifier.padding(12.dp)) {
        Text(
            label ?: stringResource(R.string.not_mine),
            fontStyle = if (label == null) FontStyle.Italic else null,
            overflow = TextOverflow.Ellipsis,
            maxLines = 2,
            style = MaterialTheme.typography.titleMedium
        )
        Hint(pluralStringResource(R.plurals.photos, count, count))
    }
}
