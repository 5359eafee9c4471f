package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import edgecase.storage.Disk
import edgecase.storage.TensorFile
import edgecase.storage.json
import java.io.File
import kotlin.math.abs
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue
import kotlinx.serialization.Serializable
import org.junit.jupiter.api.Assertions.assertArrayEquals
import org.junit.jupiter.api.io.TempDir

/** What a library's edits keep and cost. */
class EditsTest {
    @Serializable
    private class Added(val file: String, val box: List<Double>?)

    @Serializable
    private class Edit(
        val action: String,
        val label: String,
        val photos: List<Added> = emptyList(),
        val index: Int = 0,
        val newLabel: String = ""
    )

    @Serializable
    private class Step(val edits: List<Edit>, val calls: Map<String, Int>, val profile: String)

    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch

    private fun Edit.applyTo(draft: LibraryEdit): Any = when (action) {
        "add" -> draft.add(
            label,
            photos.map { Fixtures.ppm(Fixtures.folder.resolve(it.file)).withBox(it.box?.toBox()) }
        )

        "remove" -> draft.remove(label)

        "remove_photo" -> draft.removePhoto(label, index)

        else -> draft.rename(label, newLabel)
    }

    @Test
    fun `each edit gives Python's profile, at Python's cost`() {
        val steps: List<Step> =
            json.decodeFromString(Fixtures.folder.resolve("edits/edits.json").readText())
        var calls = 0
        Fixtures.load(Watched(ExecuTorch) { call -> call().also { calls++ } }).use { counted ->
            for (step in steps) {
                calls = 0
                val library = Library(folder, counted, Disk(), photoFile = Lossless)
                library.edit { step.edits.forEach { it.applyTo(this) } }
                assertEquals(step.calls.values.sum(), calls, step.profile)
                val python = TensorFile(Fixtures.folder.resolve(step.profile).readBytes())
                val ours = TensorFile(library.profile!!.toBytes())
                assertEquals(python.names, ours.names)
                for (name in python.names) {
                    val (wanted, found) = python[name]!! to ours[name]!!
                    val note = "$name of ${step.profile}"
                    if (wanted.dtype.name == "I32") {
                        assertArrayEquals(wanted.ints(), found.ints(), note)
                    } else {
                        val tolerance = 0.01f * wanted.floats().maxOf(::abs)
                        assertArrayEquals(wanted.floats(), found.floats(), tolerance, note)
                    }
                }
            }
        }
    }

    @Test
    fun `several edits are made all or not at all, and one that fails may be passed over`() {
        val library = taught(folder)
        val before = folder.snapshot()
        assertFailsWith<InvalidInput> {
            library.edit {
                add("pen", listOf(query))
                remove("hat")
            }
        }
        assertEquals(before, folder.snapshot())
        lateinit var over: LibraryEdit
        library.edit {
            over = this
            rename("mug", "cup")
            assertFailsWith<InvalidInput> { rename("cup", "keys") }
            assertFailsWith<InvalidInput> {
                add("pen", listOf(query, Photo { throw InvalidInput("unreadable") }))
            }
            assertEquals(listOf("keys", "mug"), library.labels)
        }
        assertEquals(listOf("cup", "keys"), library.labels)
        assertEquals(before.size, folder.snapshot().size)
        assertFailsWith<InvalidInput> { over.remove("cup") }
    }

    @Test
    fun `any frame is kept whole, as a small JPEG`() {
        val sizes = listOf(1300 to 900, 9000 to 1, 1 to 1)
        val noise = sizes.map { (w, h) -> Frame(w, h, Random(1).nextBytes(3 * w * h)) }
        val library = Library(folder, bundle).apply { add("noise", noise) }
        val (large, long, dot) = library.photos("noise")
        assertEquals(1300.0 / 900, large.width.toDouble() / large.height, 0.01)
        assertEquals(listOf(4500, 1), listOf(long.width, dot.width))
        val files = folder.listFiles()!!.filter { it.extension == "jpg" }
        assertEquals(3, files.size)
        assertTrue(files.all { it.length() <= PhotoFile.MOST_BYTES })
    }

    @Test
    fun `a library of PPM frames and no profile learns Python's boxes`() {
        Fixtures.folder.resolve("library-ppm").copyRecursively(folder)
        val python = Library(folder, bundle, progress = noAdapting).run { labels.map(::boxes) }
        folder.firstWith("profile").delete()
        val ours = Library(folder, bundle).run { labels.map(::boxes) }
        assertEquals(python, ours)
    }
}
