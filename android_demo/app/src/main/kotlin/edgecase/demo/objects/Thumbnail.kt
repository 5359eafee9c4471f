package edgecase.demo.objects

import androidx.compose.foundation.Image
import androidx.compose.foundation.background
import androidx.compose.foundation.layout.Box
import androidx.compose.foundation.layout.aspectRatio
import androidx.compose.foundation.progressSemantics
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.Warning
import androidx.compose.material3.Icon
import androidx.compose.material3.MaterialTheme
import androidx.compose.runtime.Composable
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.produceState
import androidx.compose.runtime.remember
import androidx.compose.runtime.setValue
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.draw.clip
import androidx.compose.ui.graphics.ImageBitmap
import androidx.compose.ui.graphics.asImageBitmap
import androidx.compose.ui.res.stringResource
import edgecase.demo.R

/** A square picture, as [ObjectsModel.thumbnail] gives it. The text beside it says what it is. */
@Composable
fun Thumbnail(
    objects: ObjectsModel,
    label: String?,
    modifier: Modifier = Modifier,
    index: Int? = null
) {
    var isLoading by remember { mutableStateOf(true) }
    val picture by produceState<ImageBitmap?>(null, label, index, objects.revision) {
        value = objects.thumbnail(label, index)?.asImageBitmap()
        isLoading = false
    }
    val square = modifier.aspectRatio(1f).clip(MaterialTheme.shapes.medium)
        .background(MaterialTheme.colorScheme.surfaceContainerHighest)
    picture?.let { Image(it, null, square) }
        ?: Box(if (isLoading) square.progressSemantics() else square, Alignment.Center) {
            if (!isLoading) Icon(Icons.Default.Warning, stringResource(R.string.unreadable))
        }
}
