package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import java.io.File
import java.nio.file.Files
import java.util.concurrent.CompletableFuture
import kotlin.concurrent.thread
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue
import org.junit.jupiter.api.io.TempDir

/** Says whether the folder is locked, then adds an object, and waits halfway until told to go on. */
private val PYTHON_EDITOR = """
    import fcntl, sys
    import edge_case

    folder, bundle, photo = sys.argv[1:]
    bundle = edge_case.load(bundle, "onnx", threads=1)
    with open(folder + "/.lock", "a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            print("locked", flush=True)
        else:
            print("free", flush=True)

    def halfway(*_):
        print("halfway", flush=True)
        sys.stdin.read()

    edge_case.Library(folder, bundle, progress=halfway).add("python", [photo])
""".trimIndent()

/** Several libraries on one folder. */
class SharingTest {
    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch

    @Test
    fun `an edit waits for one of Python's`() {
        val library = taught(folder)
        val editor = withPython { python ->
            assertContains(python.inputStream.bufferedReader().lineSequence(), "halfway")
            thread { library.add("kotlin", listOf(query)) }.apply {
                while (isAlive && state != Thread.State.TIMED_WAITING) Thread.yield()
                assertTrue(isAlive)
            }
        }
        editor.join()
        assertEquals(setOf("keys", "kotlin", "mug", "python"), library.contents().keys)
    }

    @Test
    fun `Python waits for an edit, whatever else this process does with the folder`() {
        val (library, other) = taught(folder) to Library(folder, bundle)
        lateinit var python: Process
        library.add("kotlin", listOf(query)) { stage, done, _ ->
            if (stage == "Adapting" && done == 1) {
                other.contents()
                assertFailsWith<InvalidInput> { Library(folder, bundle) }
                python = python().apply { outputStream.close() }
                assertEquals("locked", python.inputStream.bufferedReader().readLine())
            }
        }
        assertEquals(0, python.waitFor())
        assertEquals(setOf("keys", "kotlin", "mug", "python"), library.contents().keys)
    }

    @Test
    fun `threads keep each other's edits, by any path`(@TempDir links: File) {
        val labels = listOf("a", "b", "c", "d")
        labels.map { label ->
            val link = Files.createSymbolicLink(links.resolve(label).toPath(), folder.toPath())
            thread { Library(link.toFile(), bundle).add(label, listOf(query)) }
        }.forEach { it.join() }
        assertEquals(labels, Library(folder, bundle).labels)
    }

    @Test
    fun `a second library forgets a removed object at once`() {
        val (first, second) = taught(folder) to Library(folder, bundle)
        assertEquals("mug", second.predict(photos.last()).label)
        first.remove("mug")
        assertEquals(setOf("keys"), second.predict(photos.last()).scores.keys)
        first.remove("keys")
        assertEquals(null, second.profile)
    }

    @Test
    fun `a library on another model follows edits without storing its profile`() {
        Fixtures.load(ExecuTorch, Fixtures.folder.resolve("other-bundle")).use { model ->
            val other = Library(folder, model)
            val contents = taught(folder).contents()
            val before = folder.snapshot()
            assertEquals(contents, other.contents())
            assertEquals(before, folder.snapshot())
        }
    }

    @Test
    fun `the last commit answers at every step of an edit, on any thread`() {
        val reader = taught(folder)
        val before = reader.contents()
        val seen = mutableSetOf<Any>()
        lateinit var editor: Library
        fun look() {
            seen += editor.contents()
            seen += CompletableFuture.supplyAsync(reader::contents).get()
        }
        editor = Library(folder, bundle, WatchedDisk { _, _, _ -> look() })
        val answer = editor.predict(query)
        editor.remove("mug") { _, _, _ ->
            look()
            assertEquals(answer, editor.predict(query))
        }
        assertEquals(setOf<Any>(before, before - "mug"), seen)
    }

    private fun python(): Process = ProcessBuilder(
        System.getenv("EDGE_CASE_PYTHON"),
        "-c",
        PYTHON_EDITOR,
        folder.path,
        Fixtures.bundleFolder.path,
        Fixtures.folder.resolve(Fixtures.expected.queries.last().atSize).path
    ).redirectError(ProcessBuilder.Redirect.INHERIT).start()

    private fun <T> withPython(block: (Process) -> T): T {
        val python = python()
        return python.outputStream.use { block(python) }.also { assertEquals(0, python.waitFor()) }
    }
}
