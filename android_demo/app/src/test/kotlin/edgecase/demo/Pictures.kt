package edgecase.demo

import android.graphics.Bitmap
import android.net.Uri
import java.io.ByteArrayOutputStream
import java.io.File
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** The fixtures' photos, at size, as Android's own types. */
object Pictures {
    val folder = File(System.getenv("EDGE_CASE_FIXTURES"))
    private val expected = JSONObject(folder.resolve("expected.json").readText())

    val context get() = entries("context").groupBy({ it.getString("label") }, ::bitmap)

    /** Each query, with Python's label for it, or null if it is unknown. */
    val queries
        get() = entries("queries").map {
            val result = it.getJSONObject("results").getJSONObject("mahalanobis-shared")
            bitmap(it) to result.getString("label").takeIf { result.getBoolean("known") }
        }

    fun saved(data: ByteArray): Uri {
        val file = File.createTempFile("photo", null, RuntimeEnvironment.getApplication().cacheDir)
        return Uri.fromFile(file.apply { writeBytes(data) })
    }

    fun encoded(bitmap: Bitmap, format: Bitmap.CompressFormat = Bitmap.CompressFormat.PNG) =
        ByteArrayOutputStream().also { bitmap.compress(format, 100, it) }.toByteArray()

    private fun entries(key: String) =
        expected.getJSONArray(key).run { List(length(), ::getJSONObject) }

    private fun bitmap(entry: JSONObject): Bitmap {
        val data = folder.resolve(entry.getString("at_size")).readBytes()
        val side = data.decodeToString(3, 8).substringBefore(' ').toInt()
        val colors = data.takeLast(3 * side * side).chunked(3) { rgb ->
            rgb.fold(255) { color, byte -> color shl 8 or byte.toUByte().toInt() }
        }
        return Bitmap.createBitmap(colors.toIntArray(), side, side, Bitmap.Config.ARGB_8888)
    }
}
