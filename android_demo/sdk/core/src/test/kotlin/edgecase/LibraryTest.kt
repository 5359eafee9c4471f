package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import edgecase.storage.Disk
import java.io.File
import java.nio.ByteBuffer
import java.nio.file.Files
import kotlin.random.Random
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import net.jqwik.api.ForAll
import net.jqwik.api.Property
import net.jqwik.api.ShrinkingMode
import org.junit.jupiter.api.io.TempDir

class LibraryTest {
    private val bundle = Fixtures.executorch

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
        assertEquals(setOf(INDEX, SPARE), one.snapshot().keys)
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
    fun `frames in one reused buffer stay distinct`(@TempDir folder: File) {
        val frames = photos.take(4).map { it.reduced(bundle.graphs.imageSize) }
        val buffer = ByteBuffer.allocate(frames.first().rgb.size)
        val camera = frames.asSequence().map {
            it.rgb.copyInto(buffer.array())
            PackedPixels(buffer, it.side, it.side, ChannelOrder.RGB)
        }
        val library = Library(folder, bundle, Disk(), photoFile = Lossless)
        library.add("pen", camera.constrainOnce())
        assertEquals(mapOf("pen" to frames.map { it.rgb.asList() }), library.contents())
        assertContentEquals(
            bundle.adapt(mapOf("pen" to frames)).toBytes(),
            bundle.adapt(mapOf("pen" to camera.constrainOnce().asIterable())).toBytes()
        )
    }

    @Test
    fun `an endless iterator of photos to be read meets the limit`(@TempDir folder: File) {
        val dot = query.reduced(1)
        val library = Library(folder, bundle)
        val before = folder.snapshot()
        assertFailsWith<LimitExceeded> { library.add("pen", generateSequence { Photo { dot } }) }
        assertEquals(before, folder.snapshot())
        val frame = query.reduced(bundle.graphs.imageSize)
        assertFailsWith<LimitExceeded> {
            bundle.adapt(mapOf("pen" to generateSequence { frame }.asIterable()))
        }
    }

    @Property(seed = "1", tries = 5, shrinking = ShrinkingMode.OFF)
    fun `any edits leave the profile of the photos that remain`(@ForAll seed: Long) {
        val random = Random(seed)
        val folder = Files.createTempDirectory("library").toFile()
        val library = Library(folder, bundle, Disk(), photoFile = Lossless)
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
        val reopened = Library(folder, bundle, Disk(), progress = noAdapting, photoFile = Lossless)
        val remaining = model.mapValues { (_, own) -> own.map { it.reducedFrame().rgb.asList() } }
        assertEquals(remaining, reopened.contents())
        reopened.profile?.run {
            val rows = Context.gather(model) { it }.photos.map { embed(it.second).asList() }
            assertEquals(rows, data.classifier.examples.embeddings.map { it.asList() })
        }
        folder.deleteRecursively()
    }
}
