package edgecase

import edgecase.executorch.ExecuTorch
import java.io.File
import java.io.RandomAccessFile
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFails
import kotlin.test.assertFailsWith
import kotlin.test.assertTrue
import net.jqwik.api.ForAll
import net.jqwik.api.Property
import net.jqwik.api.constraints.IntRange
import org.junit.jupiter.api.io.TempDir

class DamageTest {
    private val bundle = Fixtures.executorch
    private val profileFile = Fixtures.profileFile(HeadName.COSINE)

    @Test
    fun `damaged files get the errors that Python raises`(@TempDir folder: File) {
        val cases = Fixtures.expected.damaged
        val found = cases.map { case ->
            val file = Fixtures.folder.resolve(case.file)
            file.copyTo(folder.resolve(Manifest.FILE_NAME), overwrite = true)
            val error = assertFails(case.file) {
                if (case.kind == "profile") bundle.loadProfile(file) else Manifest.read(folder)
            }
            case.file to error.javaClass.simpleName
        }
        assertTrue(cases.isNotEmpty())
        assertEquals(emptyList(), found - cases.map { it.file to it.error }.toSet())
    }

    @Property(seed = "1", tries = 300)
    fun `no changed byte or cut gets past a profile's checks`(
        @ForAll @IntRange(max = 1200) at: Int,
        @ForAll @IntRange(min = 1, max = 255) flip: Int
    ) {
        val data = profileFile.readBytes()
        assertFailsWith<DamagedFile> { bundle.loadProfile(data.copyOf(at * (data.size / 1201))) }
        data[at] = (data[at].toInt() xor flip).toByte()
        assertFailsWith<EdgeCaseError> { bundle.loadProfile(data) }
    }

    @Test
    fun `a manifest survives Windows line ends and a byte-order mark`(@TempDir folder: File) {
        val text = Fixtures.bundleFolder.resolve(Manifest.FILE_NAME).readText()
        folder.resolve(Manifest.FILE_NAME).writeText("\uFEFF" + text.replace("\n", "\r\n"))
        assertEquals(bundle.manifest, Manifest.read(folder))
    }

    @Test
    fun `a damaged model never reaches the engine, and unpacking mends it`(@TempDir folder: File) {
        val packed = PackedBundle("packed") { Fixtures.bundleFolder.resolve(it).inputStream() }
        val model = folder.resolve("model.pte")
        val damages = mapOf<String, () -> Unit>(
            "is missing" to { model.delete() },
            "has 9 bytes" to { RandomAccessFile(model, "rw").use { it.setLength(9) } },
            "was altered" to { RandomAccessFile(model, "rw").use { it.writeLong(1) } }
        )
        packed.unpack(bundle.format, folder)
        for ((problem, damage) in damages) {
            damage()
            val error = assertFailsWith<DamagedFile> { Fixtures.load(ExecuTorch, folder) }
            assertContains(error.message, "$model $problem")
            packed.unpack(bundle.format, folder)
            Fixtures.load(ExecuTorch, folder).close()
        }
    }

    @Test
    fun `a huge profile is refused unread, and a missing one is named`(@TempDir folder: File) {
        val file = folder.resolve("me.profile")
        assertContains(assertFailsWith<StorageError> { bundle.loadProfile(file) }.message, "$file")
        RandomAccessFile(file, "rw").use { it.setLength(3L shl 30) }
        assertFailsWith<LimitExceeded> { bundle.loadProfile(file) }
    }

    @Test
    fun `a save replaces a profile and nothing else`(@TempDir folder: File) {
        val profile = bundle.loadProfile(profileFile)
        val earlier = Fixtures.profileFile(HeadName.LINEAR).copyTo(folder.resolve("me.profile"))
        val notes = folder.resolve("notes.txt").apply { writeText("my shopping list") }
        profile.save(earlier)
        assertFailsWith<InvalidInput> { profile.save(notes) }
        assertFailsWith<InvalidInput> { profile.save(folder) }
        assertFailsWith<StorageError> { profile.save(notes.resolve("inside")) }
        assertEquals(HeadName.COSINE, bundle.loadProfile(earlier).head)
        assertEquals("my shopping list", notes.readText())
        assertEquals(setOf("me.profile", "notes.txt"), folder.list()!!.toSet())
    }
}
