package edgecase.demo

import android.graphics.Bitmap
import android.graphics.BitmapFactory
import android.net.Uri
import edgecase.Orientation
import edgecase.android.asPhoto
import edgecase.android.toBitmap
import edgecase.reducedFrame
import java.io.ByteArrayOutputStream
import java.io.File
import org.json.JSONObject
import org.robolectric.RuntimeEnvironment

/** The fixtures' photos, at size, as Android's own types. */
object Pictures {
    val folder = File(System.getenv("EDGE_CASE_FIXTURES"))
    private val samples = System.getProperty("edgecase.samples")
    private val expected = JSONObject(folder.resolve("expected.json").readText())

    val context get() = entries("context").groupBy({ it.getString("label") }, ::bitmap)

    /** Each query, with Python's label for it, or null if it is unknown. */
    val queries
        get() = entries("queries").map {
            val result = it.getJSONObject("results").getJSONObject("mahalanobis-shared")
            bitmap(it) to result.getString("label").takeIf { result.getBoolean("known") }
        }

    /** The upright frames under [key] in the fixtures for finding, each with what Python wrote. */
    fun frames(key: String): List<Pair<Bitmap, JSONObject>> =
        entries(key, JSONObject(folder.resolve("finding/expected.json").readText())).map {
            val turn = Orientation.fromExif(it.getInt("orientation"))
            ppm(it.getString("file")).asPhoto(turn).reducedFrame().toBitmap() to it
        }

    /** What `edge-case samples` wrote at [path]. */
    fun sample(path: String): Bitmap = BitmapFactory.decodeFile("$samples/$path.png")

    fun samplesOf(label: String) = (1..5).map { sample("teach/$label/$it") }

    fun saved(data: ByteArray): Uri {
        val file = File.createTempFile("photo", null, RuntimeEnvironment.getApplication().cacheDir)
        return Uri.fromFile(file.apply { writeBytes(data) })
    }

    fun encoded(bitmap: Bitmap, format: Bitmap.CompressFormat = Bitmap.CompressFormat.PNG) =
        ByteArrayOutputStream().also { bitmap.compress(format, 100, it) }.toByteArray()

    private fun entries(key: String, among: JSONObject = expected) =
        among.getJSONArray(key).run { List(length(), ::getJSONObject) }

    private fun bitmap(entry: JSONObject) = ppm(entry.getString("at_size"))

    private fun ppm(file: String): Bitmap {
        val data = folder.resolve(file).readBytes()
        val (width, height) = data.decodeToString(3, 13).split(' ', '\n').take(2).map(String::toInt)
        val colors = data.takeLast(3 * width * height).chunked(3) { rgb ->
            rgb.fold(255) { color, byte -> color shl 8 or byte.toUByte().toInt() }
        }
        return Bitmap.createBitmap(colors.toIntArray(), width, height, Bitmap.Config.ARGB_8888)
    }
}
