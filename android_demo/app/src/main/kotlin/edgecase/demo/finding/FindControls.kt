package edgecase.demo.finding

import android.content.Intent
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.Spacer
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.layout.widthIn
import androidx.compose.foundation.lazy.LazyRow
import androidx.compose.foundation.lazy.items
import androidx.compose.foundation.lazy.rememberLazyListState
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Add
import androidx.compose.material.icons.filled.Close
import androidx.compose.material.icons.filled.Refresh
import androidx.compose.material3.Icon
import androidx.compose.material3.InputChip
import androidx.compose.material3.InputChipDefaults
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.ui.Modifier
import androidx.compose.ui.platform.LocalContext
import androidx.compose.ui.res.painterResource
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.semantics.LiveRegionMode
import androidx.compose.ui.semantics.contentDescription
import androidx.compose.ui.semantics.liveRegion
import androidx.compose.ui.semantics.semantics
import androidx.compose.ui.text.style.TextOverflow
import androidx.compose.ui.unit.dp
import androidx.lifecycle.compose.LifecycleStartEffect
import androidx.lifecycle.viewModelScope
import edgecase.demo.AppModel
import edgecase.demo.R
import edgecase.demo.Screen
import edgecase.demo.benchmark.BenchmarkActivity
import edgecase.demo.objects.ObjectsModel
import edgecase.demo.objects.Thumbnail
import edgecase.demo.teaching.Draft
import edgecase.demo.ui.Action
import edgecase.demo.ui.Actions
import edgecase.demo.ui.Headline
import edgecase.demo.ui.Hint
import edgecase.demo.ui.IconAction
import edgecase.demo.ui.TitleBar
import kotlinx.coroutines.launch

@Composable
fun FindBar(model: AppModel) {
    val context = LocalContext.current
    TitleBar(stringResource(R.string.app_name), model.objects.progress) {
        val isIdle = model.objects.progress == null
        IconAction(painterResource(R.drawable.gauge), R.string.benchmark, isIdle) {
            context.startActivity(Intent(context, BenchmarkActivity::class.java))
        }
        val isOpen = model.objects.library != null
        IconAction(painterResource(R.drawable.grid), R.string.objects, isOpen) {
            model.show(Screen.Objects)
        }
    }
}

/** What is in view, the choice of a thing to be led to, and the ways to teach. */
@Composable
fun FindControls(model: AppModel, cameraWorks: Boolean) {
    val objects = model.objects
    val library = objects.library ?: return Opening(objects)
    val isEmpty = objects.all.isEmpty()
    if (isEmpty) {
        Headline(stringResource(R.string.nothing_taught))
        Hint(stringResource(R.string.nothing_taught_text))
        Spacer(Modifier)
    } else if (cameraWorks) {
        LifecycleStartEffect(library) {
            val watching = model.viewModelScope.launch { model.scene.watch(library) }
            onStopOrDispose { watching.cancel() }
        }
        Answer(model.scene)
        if (objects.canFind) Targets(objects, model.scene)
    }
    Actions {
        Action(Icons.Default.Add, R.string.teach, objects.canEdit, isMain = true) {
            model.show(Screen.Teach(Draft.ofNewObject()))
        }
        if (!isEmpty) {
            Action(Icons.Default.Close, R.string.not_mine, objects.canEdit) {
                model.show(Screen.Teach(Draft.of(null)))
            }
        }
    }
}

@Composable
private fun Opening(objects: ObjectsModel) {
    if (objects.progress != null) return Headline(stringResource(R.string.loading))
    Headline(stringResource(R.string.not_open))
    Actions { Action(Icons.Default.Refresh, R.string.retry, isMain = true) { objects.open() } }
}

@Composable
private fun Answer(scene: SceneModel) {
    val names = scene.names
    val direction = scene.direction
    val text = when {
        direction != null -> stringResource(direction.words)
        names == null -> stringResource(R.string.looking)
        names.isEmpty() -> stringResource(R.string.nothing_in_view)
        else -> names.joinToString()
    }
    // TalkBack would talk over the guide's own voice.
    val isLive = scene.target == null
    Headline(text, Modifier.semantics { if (isLive) liveRegion = LiveRegionMode.Polite }, 2)
}

@Composable
private fun Targets(objects: ObjectsModel, scene: SceneModel) {
    Hint(stringResource(R.string.guide_to))
    val labels = objects.all.map { it.label }
    val row = rememberLazyListState(maxOf(0, labels.indexOf(scene.target)))
    LazyRow(state = row, horizontalArrangement = Arrangement.spacedBy(8.dp)) {
        items(labels, key = { it }) { label ->
            val isTarget = label == scene.target
            val description = stringResource(R.string.guide_to_object, label)
            InputChip(
                selected = isTarget,
                onClick = { scene.guideTo(label.takeUnless { isTarget }) },
                label = { Text(label, maxLines = 1, overflow = TextOverflow.Ellipsis) },
                modifier = Modifier.widthIn(max = 280.dp)
                    .semantics { contentDescription = description },
                avatar = { Thumbnail(objects, label, Modifier.size(InputChipDefaults.AvatarSize)) },
                trailingIcon = if (isTarget) ({ Icon(Icons.Default.Close, null) }) else null
            )
        }
    }
}
