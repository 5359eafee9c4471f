package example.things

import android.content.Context
import android.net.Uri
import edgecase.android.AssetBundle
import edgecase.android.asPhoto
import edgecase.awaitAdd
import edgecase.awaitLibrary
import edgecase.awaitPredict
import edgecase.onnx.Onnx
import java.io.File

suspend fun recognise(context: Context, keys: List<Uri>, query: Uri): String =
    AssetBundle(context).awaitLoad(Onnx).use { bundle ->
        val library = bundle.awaitLibrary(File(context.noBackupFilesDir, "things"))
        library.awaitAdd("keys", keys.map { it.asPhoto(context) })
        library.awaitPredict(query.asPhoto(context)).knownLabel ?: "unknown"
    }
