package edgecase.demo.teaching

import androidx.activity.compose.BackHandler
import androidx.activity.compose.rememberLauncherForActivityResult
import androidx.activity.result.PickVisualMediaRequest
import androidx.activity.result.contract.ActivityResultContracts.PickMultipleVisualMedia
import androidx.activity.result.contract.ActivityResultContracts.PickVisualMedia
import androidx.annotation.DrawableRes
import androidx.compose.foundation.BorderStroke
import androidx.compose.foundation.Image
import androidx.compose.foundation.layout.Arrangement
import androidx.compose.foundation.layout.padding
import androidx.compose.foundation.layout.size
import androidx.compose.foundation.lazy.LazyRow
import androidx.compose.foundation.lazy.itemsIndexed
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Check
import androidx.compose.material.icons.filled.Close
import androidx.compose.material.icons.filled.Delete
import androidx.compose.material.icons.filled.PlayArrow
import androidx.compose.material3.Button
import androidx.compose.material3.Icon
import androidx.compose.material3.MaterialTheme
import androidx.compose.material3.Surface
import androidx.compose.material3.Text
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.saveable.rememberSaveable
import androidx.compose.runtime.setValue
import androidx.compose.ui.Modifier
import androidx.compose.ui.graphics.Color
import androidx.compose.ui.graphics.vector.ImageVector
import androidx.compose.ui.layout.ContentScale
import androidx.compose.ui.res.stringResource
import androidx.compose.ui.res.vectorResource
import androidx.compose.ui.unit.dp
import edgecase.demo.AppModel
import edgecase.demo.R
import edgecase.demo.ui.Action
import edgecase.demo.ui.Actions
import edgecase.demo.ui.Headline
import edgecase.demo.ui.Hint
import edgecase.demo.ui.NameField
import edgecase.demo.ui.Question
import edgecase.demo.ui.TitleBar
import kotlinx.coroutines.launch

@Composable
fun TeachBar(model: AppModel, draft: Draft) {
    val lesson = model.lesson
    var isLeaving by rememberSaveable { mutableStateOf(false) }
    val onBack = {
        when {
            !lesson.isIdle -> lesson.stop()
            draft.shown != null -> draft.shown = null
            draft.shots.isNotEmpty() -> isLeaving = true
            else -> model.back()
        }
    }
    BackHandler(onBack = onBack)
    val title = when {
        draft.isNew -> stringResource(R.string.new_object)
        else -> draft.label ?: stringResource(R.string.not_mine)
    }
    TitleBar(title, lesson.filmed ?: model.objects.progress, onBack) {
        Button(
            { model.learn(draft) },
            Modifier.padding(horizontal = 12.dp),
            draft.isReady && lesson.isIdle
        ) { Text(stringResource(R.string.learn)) }
    }
    if (isLeaving) {
        val question = stringResource(R.string.confirm_discard)
        Question(question, R.string.discard, { isLeaving = false }, onAgree = model::back)
    }
}

@Composable
fun TeachControls(model: AppModel, draft: Draft, cameraWorks: Boolean) {
    val lesson = model.lesson
    // The system's picker grants these files alone, so the app needs no storage permission.
    val photos = rememberLauncherForActivityResult(PickMultipleVisualMedia()) {
        lesson.addPhotos(draft, it)
    }
    val video = rememberLauncherForActivityResult(PickVisualMedia()) {
        if (it != null) lesson.addVideo(draft, it)
    }
    val shown = draft.shown
    when {
        !lesson.isIdle -> Working(lesson)

        shown != null -> ShotControls(draft, shown)

        else -> {
            val label = draft.label
            if (label == null) Hint(stringResource(R.string.not_mine_hint))
            if (label != null && draft.isNew) NameField(label) { draft.label = it }
            if (cameraWorks) {
                MarkControls(draft.mark, R.string.camera_hint) { draft.mark = it }
                Actions {
                    Action(vector(R.drawable.video), R.string.film, isMain = true) {
                        lesson.film(draft)
                    }
                    Action(vector(R.drawable.camera), R.string.take_photo) {
                        lesson.takePhoto(draft)
                    }
                }
            }
            Actions {
                Action(vector(R.drawable.picture), R.string.pick_photos) {
                    photos.launch(PickVisualMediaRequest(PickVisualMedia.ImageOnly))
                }
                Action(Icons.Default.PlayArrow, R.string.pick_video) {
                    video.launch(PickVisualMediaRequest(PickVisualMedia.VideoOnly))
                }
            }
        }
    }
    if (draft.shots.isNotEmpty()) Shots(draft, lesson.isIdle)
}

@Composable
private fun Working(lesson: LessonModel) {
    Headline(stringResource(if (lesson.filmed == null) R.string.working else R.string.filming))
    Actions { Action(Icons.Default.Close, R.string.stop, onClick = lesson::stop) }
}

@Composable
private fun ShotControls(draft: Draft, shot: Shot) {
    val hint = if (shot.isClip) R.string.clip_hint else R.string.photo_hint
    MarkControls(shot.mark, hint) { shot.mark = it }
    Actions {
        Action(Icons.Default.Check, R.string.done, isMain = true) { draft.shown = null }
        Action(Icons.Default.Delete, R.string.discard) { draft.remove(shot) }
    }
}

@Composable
private fun Shots(draft: Draft, isEnabled: Boolean) =
    LazyRow(horizontalArrangement = Arrangement.spacedBy(8.dp)) {
        itemsIndexed(draft.shots) { index, shot ->
            val isShown = shot == draft.shown
            val name = stringResource(if (shot.isClip) R.string.clip else R.string.photo, index + 1)
            val outline = BorderStroke(3.dp, MaterialTheme.colorScheme.primary)
            Surface(
                selected = isShown,
                onClick = { draft.shown = shot.takeUnless { isShown } },
                modifier = Modifier.size(56.dp),
                enabled = isEnabled,
                shape = MaterialTheme.shapes.medium,
                border = outline.takeIf { isShown }
            ) {
                Image(shot.picture, name, contentScale = ContentScale.Crop)
                if (shot.isClip) {
                    Icon(Icons.Default.PlayArrow, null, Modifier.padding(12.dp), Color.White)
                }
            }
        }
    }

@Composable
private fun vector(@DrawableRes id: Int) = ImageVector.vectorResource(id)
