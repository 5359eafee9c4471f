package edgecase

import edgecase.Fixtures.query
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import org.junit.jupiter.api.io.TempDir

/** Libraries whose files are damaged, lost or out of date. */
class RecoveryTest {
    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch
    private val index get() = folder.resolve(INDEX)

    @Test
    fun `a damaged profile is made again`() {
        val before = taught(folder).profile!!
        folder.firstWith("profile").writeText("")
        assertContentEquals(before.toBytes(), Library(folder, bundle).profile!!.toBytes())
        Library(folder, bundle, progress = noAdapting)
    }

    @Test
    fun `a damaged photo is named, and does not block its own removal`() {
        val library = taught(folder)
        val photo = folder.photoOf("mug").apply { appendText("x") }
        val error = assertFailsWith<DamagedFile> { library.add("pen", listOf(query)) }
        assertContains(error.message, photo.name)
        library.removePhoto("mug", 0)
        assertFalse(photo.exists())
    }

    @Test
    fun `photos that are still being copied in are set aside, and come back`() {
        val before = taught(folder).contents()
        val files = folder.snapshot()
        val late = listOf(folder.photoOf("keys"), folder.photoOf("mug"), folder.photoOf("mug", 1))
        late.first().writeText("P6")
        late.drop(1).forEach(File::delete)
        val library = Library(folder, bundle, dropDamaged = true)
        assertEquals(mapOf("keys" to before.getValue("keys").drop(1)), library.contents())
        assertEquals("P6", late.first().readText())
        assertEquals(library.labels, Library(folder, bundle, progress = noAdapting).labels)
        late.forEach { it.writeBytes(files.getValue(it.name).toByteArray()) }
        assertEquals(before, Library(folder, bundle).contents())
        assertEquals(files, folder.snapshot())
    }

    @Test
    fun `an index counts the photos that are shown, and the last takes the others along`() {
        taught(folder).add("keys", listOf(query))
        val before = Library(folder, bundle).contents().getValue("keys")
        val first = folder.photoOf("keys")
        val data = first.readBytes()
        first.writeText("")
        val library = Library(folder, bundle, dropDamaged = true)
        first.writeBytes(data)
        library.removePhoto("keys", 0)
        assertEquals(before.slice(setOf(0, 2)), library.contents()["keys"])
        first.writeText("")
        Library(folder, bundle, dropDamaged = true).removePhoto("keys", 0)
        assertEquals(listOf("mug"), library.labels)
        assertFalse(first.exists())
    }

    @Test
    fun `an index from a backup deletes no later photo, and recovery names them`() {
        val library = taught(folder)
        val backup = index.readBytes()
        library.add("pen", listOf(query))
        val (contents, files) = library.contents() to folder.snapshot()
        index.writeBytes(backup)
        assertEquals(contents, Library(folder, bundle, recover = true).contents())
        assertEquals(files, folder.snapshot())
        index.writeBytes(backup)
        Library(folder, bundle).remove("mug")
        val recovered = Library(folder, bundle, recover = true).contents()
        assertEquals(contents - "mug", recovered)
    }

    @Test
    fun `later photos follow a renamed object, and a removed one leaves no trace`() {
        val library = taught(folder)
        val backup = index.readBytes()
        library.add("mug", listOf(query))
        val mugs = library.contents()["mug"]
        index.writeBytes(backup)
        Library(folder, bundle).rename("mug", "tea cup")
        val renamed = index.readBytes()
        assertEquals(mugs, Library(folder, bundle, recover = true).contents()["tea cup"])
        index.writeBytes(renamed)
        folder.resolve(DAMAGED_INDEX).writeText("tea cup")
        Library(folder, bundle).remove("tea cup")
        val traces = folder.listFiles()!!.filter { "tea cup" in it.readText() }
        assertEquals(emptyList(), traces)
    }

    @Test
    fun `a damaged or lost index is left alone until recovery is asked for`() {
        val before = taught(folder).contents()
        val damaged = index.readText().replace("mug", "m ug")
        for (damage in listOf({ index.writeText(damaged) }, { index.delete() })) {
            damage()
            folder.resolve(".lock").delete()
            val (names, files) = folder.list()!!.toSet() to folder.snapshot()
            val error = assertFailsWith<DamagedFile> { Library(folder, bundle) }
            assertContains(error.message, "recover = true")
            assertEquals(names to files, folder.list()!!.toSet() to folder.snapshot())
            assertEquals(before, Library(folder, bundle, recover = true).contents())
            assertEquals(damaged, folder.resolve(DAMAGED_INDEX).readText())
        }
    }

    @Test
    fun `with no index at all, every whole photo is recovered`() {
        val before = taught(folder).contents().values.flatten()
        folder.photoOf("keys").writeText("")
        folder.photoOf("mug").let { it.renameTo(folder.resolve(".${it.name}.pending")) }
        listOf(INDEX, SPARE).forEach { folder.resolve(it).delete() }
        val found = Library(folder, bundle, recover = true).contents()
        assertEquals(before.drop(1).toSet(), found.getValue("Recovered").toSet())
    }

    @Test
    fun `a later release's index is not damage`() {
        taught(folder)
        index.writeText(index.readText().replace("\"format_version\":2", "\"format_version\":3"))
        val before = folder.snapshot()
        assertFailsWith<UnsupportedVersion> { Library(folder, bundle, recover = true) }
        assertEquals(before, folder.snapshot())
    }

    @Test
    fun `other people's files are left alone`() {
        val theirs =
            listOf("notes.txt", ".x.partial", ".notes.pending", "my.profile")
        folder.resolve(theirs.first()).writeText("mine")
        assertFailsWith<InvalidInput> { Library(folder, bundle, recover = true) }
        folder.resolve(theirs.first()).delete()
        val library = taught(folder)
        theirs.forEach { folder.resolve(it).writeText("mine") }
        library.remove("mug")
        Library(folder, bundle, dropDamaged = true, recover = true)
        theirs.forEach { assertEquals("mine", folder.resolve(it).readText()) }
    }
}
