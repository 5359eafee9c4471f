package edgecase

import edgecase.Fixtures.query
import java.io.File
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import org.junit.jupiter.api.io.TempDir

/** Libraries on a disk that is full, read-only or shared. */
class DiskTest {
    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch

    @Test
    fun `removing works on a full disk, and adding loses nothing`() {
        val before = taught(folder).contents()
        val files = folder.snapshot()
        val library = Library(folder, bundle, fullDisk(folder))
        assertFailsWith<StorageError> { library.add("pen", listOf(query)) }
        assertEquals(files, folder.snapshot())
        val photo = folder.photoOf("mug")
        library.removePhoto("mug", 0)
        assertFalse(photo.exists())
        Library(folder, bundle, fullDisk(folder)).remove("mug")
        assertEquals(before - "mug", Library(folder, bundle, progress = noAdapting).contents())
    }

    @Test
    fun `a profile that finds no room answers from memory`() {
        val before = taught(folder).contents()
        val noRoom = WatchedDisk { step, file, _ ->
            if (step == "create" && ".profile" in file.name) throw StorageError("No space")
        }
        val library = Library(folder, bundle, noRoom).apply { remove("mug") }
        assertEquals(null, LibraryFiles(folder).index().profileFile)
        assertEquals(before - "mug", library.contents())
        assertEquals(before - "mug", Library(folder, bundle, noRoom).contents())
        assertEquals(
            setOf("json", "jpg"),
            folder.snapshot().keys.map {
                File(it).extension
            }.toSet()
        )
    }

    @Test
    fun `a library that cannot be locked answers, and is not written to`() {
        val answer = taught(folder).predict(query)
        // Permissions would not stop root.
        folder.resolve(".lock").apply { delete() }.mkdir()
        folder.firstWith("profile").delete()
        val before = folder.snapshot()
        val library = Library(folder, bundle)
        assertEquals(answer, library.predict(query))
        assertEquals(2, library.photos("mug").size)
        assertFailsWith<StorageError> { library.remove("mug") }
        assertEquals(before, folder.snapshot())
    }

    @Test
    fun `every file is private from its creation`() {
        folder.setReadable(true, false)
        val modes = mutableSetOf<String>()
        Library(folder, bundle, WatchedDisk { _, _, _ -> modes += folder.modes() })
            .add("pen", listOf(query))
        assertEquals(setOf("rw-------"), modes + folder.modes())
    }

    @Test
    fun `a path that cannot be a folder's is refused`() {
        assertFailsWith<StorageError> { Library(folder.resolve("x".repeat(300)), bundle) }
        assertFailsWith<InvalidInput> { Library(folder.resolve("a\u0000b"), bundle) }
    }
}
