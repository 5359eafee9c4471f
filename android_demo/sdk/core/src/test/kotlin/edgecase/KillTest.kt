package edgecase

import edgecase.Fixtures.query
import edgecase.storage.Disk
import edgecase.storage.writeAtomically
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue
import org.junit.jupiter.api.io.TempDir

/** Starts an edit, says when it is halfway, and waits to be killed. */
internal object DoomedEditor {
    @JvmStatic
    fun main(arguments: Array<String>) {
        val library = Library(File(arguments.single()), Fixtures.executorch)
        library.add("new", listOf(query)) { _, _, _ ->
            println("halfway")
            System.`in`.read()
            Runtime.getRuntime().halt(1)
        }
    }
}

class KillTest {
    @TempDir
    lateinit var scratch: File

    private val folder get() = scratch.resolve("library")
    private val bundle = Fixtures.executorch

    @Test
    fun `a process killed in mid-edit loses nothing and leaves nothing`() {
        taught(folder)
        val before = folder.snapshot()
        val editor = ProcessBuilder(
            "${System.getProperty("java.home")}/bin/java",
            "-Djava.library.path=${System.getProperty("java.library.path")}",
            "-cp",
            System.getProperty("java.class.path"),
            DoomedEditor::class.java.name,
            folder.path
        ).redirectErrorStream(true).start()
        try {
            assertContains(editor.inputStream.bufferedReader().lineSequence(), "halfway")
        } finally {
            editor.destroyForcibly().waitFor()
        }
        assertNotEquals(before.keys, folder.snapshot().keys)
        assertEquals(listOf("keys", "mug"), Library(folder, bundle, progress = noAdapting).labels)
        assertEquals(before, folder.snapshot())
    }

    @Test
    fun `a kill at any step of an edit leaves the old library or the new one`() {
        taught(folder)
        listOf<Library.() -> Unit>(
            { add("pen", listOf(query, photos[0], query)) },
            { removePhoto("keys", 1) },
            { rename("pen", "quill") },
            { remove("mug") }
        ).forEach { edit ->
            val before = folder.snapshot() - SPARE
            val killed = killedAtEachStep { Library(folder, bundle, it).edit() }
            val outcomes = killed.map { copy ->
                Library(copy, bundle, progress = noAdapting)
                copy.snapshot() - SPARE
            }
            assertEquals(setOf(before, folder.snapshot() - SPARE), outcomes.toSet())
        }
    }

    @Test
    fun `a kill at any step of a migration loses nothing`() {
        Fixtures.released.resolve("library").copyRecursively(folder)
        Fixtures.load(Fixtures.engine("onnx"), Fixtures.released.resolve("bundle")).use { old ->
            for (copy in killedAtEachStep { Library(folder, old, it) }) {
                Library(copy, old)
                assertEquals(folder.snapshot() - SPARE, copy.snapshot() - SPARE)
            }
        }
    }

    @Test
    fun `a kill at any step of a recovery loses no label`() {
        val before = taught(folder).contents()
        folder.resolve(INDEX).writeText("{")
        for (copy in killedAtEachStep { Library(folder, bundle, it, recover = true) }) {
            assertEquals(before, Library(copy, bundle, recover = true).contents())
        }
    }

    @Test
    fun `a library that a kill left unsettled can be read without writing`() {
        val before = taught(folder).contents()
        val killed = killedAtEachStep { Library(folder, bundle, it).remove("mug") }
        val readOnly = WatchedDisk { _, _, _ -> throw StorageError("Read-only file system") }
        val found = killed.map { Library(it, bundle, readOnly, progress = noAdapting).contents() }
        assertEquals(setOf(before, before - "mug"), found.toSet())
    }

    @Test
    fun `the folder is synced before and after a commit, and after a save`() {
        val steps = mutableListOf<String>()
        val disk = WatchedDisk { step, file, _ -> steps += "$step ${file.name}" }
        taught(folder)
        Library(folder, bundle, disk).add("pen", listOf(query))
        val commit = steps.indexOf("rename $INDEX")
        assertEquals(
            listOf("sync library", "sync library"),
            steps.slice(
                setOf(
                    commit - 1,
                    commit + 1
                )
            )
        )
        writeAtomically(folder.resolve("saved"), disk) { it.write(1) }
        assertEquals(listOf("rename saved", "sync library"), steps.takeLast(2))
    }

    @Test
    fun `an interrupt does not stop a commit halfway`() {
        taught(folder)
        val interrupting = WatchedDisk { _, _, _ -> Thread.currentThread().interrupt() }
        Library(folder, bundle, interrupting).remove("mug")
        assertTrue(Thread.interrupted())
        assertEquals(listOf("keys"), Library(folder, bundle, progress = noAdapting).labels)
    }

    /** Copies of the folder as it was before each step of [change], and halfway through a write. */
    private fun killedAtEachStep(change: (Disk) -> Unit): List<File> {
        val copies = mutableListOf<File>()
        fun copy() = File.createTempFile("killed", "", scratch).also {
            folder.copyRecursively(it, overwrite = true)
            copies += it
        }
        val disk = WatchedDisk { _, file, data ->
            copy()
            if (data != null) copy().resolve(file.name).writeBytes(data.copyOf(data.size / 2))
        }
        change(disk)
        assertTrue(copies.size > 5)
        return copies
    }
}
