package edgecase.demo.objects

import androidx.activity.compose.BackHandler
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.Column
import androidx.compose.foundation.layout.fillMaxWidth
import androidx.compose.foundation.lazy.grid.GridItemSpan
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Add
import androidx.compose.material.icons.filled.Check
import androidx.compose.material.icons.filled.Close
import androidx.compose.material.icons.filled.Delete
import androidx.compose.material.icons.filled.Edit
import androidx.compose.material.icons.filled.Search
import androidx.compose.material3.FilledTonalIconButton
import androidx.compose.material3.Icon
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.saveable.rememberSaveable
import androidx.compose.runtime.setValue
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.unit.dp
import edgecase.demo.AppModel
import edgecase.demo.R
import edgecase.demo.Screen
import edgecase.demo.teaching.Draft
import edgecase.demo.ui.Action
import edgecase.demo.ui.Actions
import edgecase.demo.ui.Hint
import edgecase.demo.ui.NameField
import edgecase.demo.ui.Question
import edgecase.demo.ui.Tiles
import edgecase.demo.ui.TitleBar

/** One object's photos and all that can be done with it or, without a [label], the ignored ones. */
@Composable
fun PhotosScreen(model: AppModel, label: String?) = Column {
    val objects = model.objects
    var isRenaming by rememberSaveable(label) { mutableStateOf(false) }
    TitleBar(label ?: stringResource(R.string.not_mine), objects.progress, model::back)
    Tiles(104.dp) {
        item(span = { GridItemSpan(maxLineSpan) }) {
            Column(verticalArrangement = Arrangement.spacedBy(12.dp)) {
                if (isRenaming && label != null) {
                    Renaming(model, label, onCancel = { isRenaming = false })
                } else {
                    Edits(model, label, onRename = { isRenaming = true })
                }
            }
        }
        items(objects.photoCount(label)) { PhotoTile(objects, label, it) }
    }
}

@Composable
private fun Edits(model: AppModel, label: String?, onRename: () -> Unit) {
    val objects = model.objects
    var isRemoving by rememberSaveable { mutableStateOf(false) }
    if (label == null) Hint(stringResource(R.string.not_mine_text))
    Actions {
        if (label != null && objects.canFind) {
            Action(Icons.Default.Search, R.string.guide, objects.canEdit, isMain = true) {
                model.guideTo(label)
            }
        }
        Action(Icons.Default.Add, R.string.add_photos, objects.canEdit) {
            model.show(Screen.Teach(Draft.of(label)))
        }
        if (label != null) {
            Action(Icons.Default.Edit, R.string.rename, objects.canEdit, onClick = onRename)
        }
        Action(Icons.Default.Delete, R.string.remove, objects.canEdit) { isRemoving = true }
    }
    if (isRemoving) {
        val question = label?.let { stringResource(R.string.confirm_removal, it) }
            ?: stringResource(R.string.confirm_ignored_removal)
        Question(question, R.string.delete, { isRemoving = false }) { objects.remove(label) }
    }
}

/** It stays until the label changes, so a name that is refused can be corrected. */
@Composable
private fun Renaming(model: AppModel, label: String, onCancel: () -> Unit) {
    var name by rememberSaveable { mutableStateOf(label) }
    val canSave = model.objects.canEdit && name.isNotBlank() && name.trim() != label
    BackHandler(onBack = onCancel)
    NameField(name) { name = it }
    Actions {
        Action(Icons.Default.Check, R.string.save, canSave, isMain = true) {
            model.rename(label, name.trim())
        }
        Action(Icons.Default.Close, R.string.cancel, onClick = onCancel)
    }
}

@Composable
private fun PhotoTile(objects: ObjectsModel, label: String?, index: Int) = Box {
    var isRemoving by rememberSaveable { mutableStateOf(false) }
    Thumbnail(objects, label, Modifier.fillMaxWidth(), index)
    FilledTonalIconButton(
        { isRemoving = true },
        Modifier.align(Alignment.TopEnd),
        objects.canEdit
    ) { Icon(Icons.Default.Delete, stringResource(R.string.delete_photo, index + 1)) }
    if (isRemoving) {
        val question = if (label != null && objects.photoCount(label) == 1) {
            stringResource(R.string.confirm_removal, label)
        } else {
            stringResource(R.string.confirm_photo_removal)
        }
        Question(question, R.string.delete, { isRemoving = false }) {
            objects.removePhoto(label, index)
        }
    }
}
