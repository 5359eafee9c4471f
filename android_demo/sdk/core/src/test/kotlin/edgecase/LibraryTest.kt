package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import java.io.File
import java.nio.file.Files
import java.util.concurrent.CompletableFuture
import kotlin.concurrent.thread
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue
import net.jqwik.api.ForAll
import net.jqwik.api.Property
import net.jqwik.api.ShrinkingMode
import org.junit.jupiter.api.io.TempDir

/** Starts an edit, says when it is halfway, and waits to be killed. */
internal object DoomedEditor {
    @JvmStatic
    fun main(arguments: Array<String>) {
        Library(File(arguments.single()), Fixtures.executorch).add("new", listOf(query)) {
                _,
                _,
                _
            ->
            println("halfway")
            System.`in`.read()
            Runtime.getRuntime().halt(1)
        }
    }
}

class LibraryTest {
    private val bundle = Fixtures.executorch
    private val photos = Fixtures.expected.context.map { it.small }
    private val noAdapting = Progress { _, _, _ -> error("The stored profile was not used.") }

    private fun taught(folder: File) = Library(folder, bundle).apply {
        add("keys", photos.take(2))
        add("mug", photos.takeLast(2))
    }

    private fun File.firstWith(extension: String) = listFiles()!!.first {
        it.extension == extension
    }

    @Test
    fun `Python's library opens without adapting`(@TempDir folder: File) {
        Fixtures.folder.resolve("library").copyRecursively(folder)
        val library = Library(folder, bundle, progress = noAdapting)
        for ((label, some) in Fixtures.smallContext) {
            assertEquals(
                some.size,
                library.photos(label).size
            )
        }
    }

    @Test
    fun `removing an object leaves nothing of it`(@TempDir one: File, @TempDir other: File) {
        val library = taught(one).apply { remove("mug") }
        Library(other, bundle).add("keys", photos.take(2))
        assertEquals(other.snapshot(), one.snapshot())
        library.remove("keys")
        assertEquals(setOf("library.json"), one.snapshot().keys)
        assertEquals(null to false, library.predict(query).run { label to known })
    }

    @Test
    fun `another model adapts again from the photos`(@TempDir folder: File) {
        val before = taught(folder)
        val oldProfile = folder.firstWith("profile")
        Fixtures.load(ExecuTorch, Fixtures.folder.resolve("other-bundle")).use { other ->
            assertFailsWith<ModelMismatch> { other.loadProfile(oldProfile) }
            assertEquals(before.predict(query), Library(folder, other).predict(query))
            assertFalse(oldProfile.exists())
            assertEquals(before.labels, Library(folder, other, progress = noAdapting).labels)
        }
    }

    @Test
    fun `a kill in mid-edit loses nothing and leaves nothing`(@TempDir folder: File) {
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
            assertTrue(editor.inputStream.bufferedReader().lineSequence().any { it == "halfway" })
            folder.resolve(".lock").outputStream().use { assertEquals(null, it.channel.tryLock()) }
        } finally {
            editor.destroyForcibly().waitFor()
        }
        assertNotEquals(before.keys, folder.snapshot().keys)
        // What a later kill would have left too.
        folder.resolve(".draft.partial").writeText("{")
        folder.resolve("${"a".repeat(64)}.profile").writeText("")
        assertEquals(listOf("keys", "mug"), Library(folder, bundle, progress = noAdapting).labels)
        assertEquals(before, folder.snapshot())
    }

    @Test
    fun `an edit that is refused or cancelled changes nothing`(@TempDir folder: File) {
        val library = taught(folder)
        val (files, profile) = folder.snapshot() to library.profile
        listOf(
            { library.add("pen", listOf(query, Photo { throw InvalidInput("unreadable") })) },
            { library.add("pen", emptyList()) },
            { library.add("", listOf(query)) },
            { library.add("pen", listOf(query)) { _, _, _ -> library.remove("mug") } },
            { library.remove("pen") },
            { library.removePhoto("mug", 2) },
            { library.rename("mug", "keys") }
        ).forEach { assertFailsWith<InvalidInput> { it() } }
        assertFailsWith<LimitExceeded> { library.add("pen", List(Limits.PHOTOS) { query }) }
        assertFailsWith<InterruptedException> {
            library.remove("mug") { _, _, _ -> Thread.currentThread().interrupt() }
        }
        assertEquals(files to profile, folder.snapshot() to library.profile)
    }

    @Test
    fun `the old profile answers during an edit`(@TempDir folder: File) {
        val library = taught(folder)
        val before = library.predict(query)
        library.add("pen", listOf(query)) { _, _, _ ->
            assertEquals(before, CompletableFuture.supplyAsync { library.predict(query) }.get())
        }
        assertContains(library.predict(query).scores, "pen")
    }

    @Test
    fun `libraries on one folder keep each other's edits`(@TempDir folder: File) {
        val labels = listOf("a", "b", "c", "d")
        labels.map {
            thread { Library(folder, bundle).add(it, listOf(query)) }
        }.forEach { it.join() }
        assertEquals(labels, Library(folder, bundle).labels)
    }

    @Test
    fun `a damaged profile is made again, and a damaged photo is named`(@TempDir folder: File) {
        val before = taught(folder).profile!!
        folder.firstWith("profile").writeText("")
        assertContentEquals(before.toBytes(), Library(folder, bundle).profile!!.toBytes())
        val photo = folder.firstWith("ppm").apply { appendText("x") }
        val error = assertFailsWith<DamagedFile> { Library(folder, bundle).rename("mug", "cup") }
        assertContains(error.message, photo.name)
        assertEquals(
            3,
            Library(folder, bundle, dropDamaged = true).profile!!.photoCounts.values.sum()
        )
    }

    @Test
    fun `a damaged index and a stranger's folder are left alone`(@TempDir folder: File) {
        taught(folder)
        val index = folder.resolve("library.json")
        index.writeText(index.readText().replace("mug", "mud"))
        val before = folder.snapshot()
        assertFailsWith<DamagedFile> { Library(folder, bundle) }
        index.delete()
        assertFailsWith<InvalidInput> { Library(folder, bundle) }
        assertEquals(before - index.name, folder.snapshot())
    }

    @Property(seed = "1", tries = 5, shrinking = ShrinkingMode.OFF)
    fun `any edits give the profile of the photos that remain`(@ForAll seed: Long) {
        val random = Random(seed)
        val folder = Files.createTempDirectory("library").toFile()
        val library = Library(folder, bundle)
        val model = HashMap<String, List<Photo>>()
        repeat(10) { step ->
            val label = listOf("../a", "caf\u00e9", "\"b\" c").random(random)
            val spelling = label.replace("\u00e9", "e\u0301")
            val held = model.remove(label).orEmpty()
            when (if (held.isEmpty()) 0 else random.nextInt(4)) {
                0 -> photos.random(random).let {
                    library.add(if (held.isEmpty()) label else spelling, listOf(it))
                    model[label] = held + it
                }

                1 -> library.remove(spelling)

                2 -> {
                    library.removePhoto(spelling, 0)
                    if (held.size > 1) model[label] = held.drop(1)
                }

                else -> {
                    library.rename(spelling, "$step")
                    model["$step"] = held
                }
            }
        }
        val expected = if (model.isEmpty()) null else bundle.adapt(model)
        val reopened = Library(folder, bundle, progress = noAdapting)
        assertContentEquals(expected?.toBytes(), reopened.profile?.toBytes())
        folder.deleteRecursively()
    }
}
