package edgecase

import edgecase.Fixtures.query
import edgecase.Fixtures.released
import edgecase.onnx.Onnx
import edgecase.storage.UNSEALED
import edgecase.storage.json
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import kotlinx.serialization.Serializable
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

/** The files of earlier and later releases. */
class VersionsTest {
    @Serializable
    private class Expected(val photoCounts: Map<String, Int>, val profile: Fixtures.Result)

    @TempDir
    lateinit var folder: File

    private val expected: Expected =
        json.decodeFromString(released.resolve("expected.json").readText())
    private val releasedQuery = Fixtures.ppm(released.resolve("query.ppm"))

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `a released bundle and profile answer as they did`(engine: String) {
        Fixtures.load(Fixtures.engine(engine), released.resolve("bundle")).use { bundle ->
            val profile = bundle.loadProfile(released.resolve("me.profile"))
            val answer = profile.predict(releasedQuery)
            assertEquals(expected.photoCounts, profile.photoCounts)
            assertEquals(expected.profile.run { label to known }, answer.run { label to known })
            assertEquals(expected.profile.distance, answer.distance, 1e-4)
        }
    }

    @Test
    fun `a released library is migrated, once its photos are whole`() {
        released.resolve("library").copyRecursively(folder)
        Fixtures.load(Onnx, released.resolve("bundle")).use { bundle ->
            val photo = folder.firstWith("ppm").apply { writeText("torn") }
            val before = folder.snapshot()
            assertEquals(
                expected.profile.label,
                Library(folder, bundle).predict(releasedQuery).label
            )
            assertEquals(before, folder.snapshot())
            released.resolve("library/${photo.name}").copyTo(photo, overwrite = true)
            val library = Library(folder, bundle)
            assertEquals(expected.profile.label, library.predict(releasedQuery).label)
            assertEquals(expected.photoCounts, library.contents().mapValues { it.value.size })
            assertFalse(LibraryFiles(folder).index().isOutdated)
            assertEquals(setOf("rw-------"), folder.modes().toSet())
        }
    }

    @Test
    fun `what a later release adds is passed over, unless it is required`() {
        val bundle = Fixtures.executorch
        val profileFile = Fixtures.profileFile(bundle.manifest.defaults.head)
        fun answer(kind: String, path: File) = when (kind) {
            "bundle" -> Fixtures.load(Onnx, path).use { it.loadProfile(profileFile).predict(query) }

            "profile" -> bundle.loadProfile(path).predict(query)

            else -> folder.resolve(path.name).also(path::copyRecursively)
                .let { Library(it, bundle, progress = noAdapting).predict(query) }
        }
        val originals = mapOf(
            "bundle" to Fixtures.bundleFolder,
            "profile" to profileFile,
            "library" to Fixtures.folder.resolve("library")
        ).mapValues { (kind, path) -> answer(kind, path) }
        assertEquals(originals.keys, Fixtures.expected.extended.map { it.kind }.toSet())
        for (case in Fixtures.expected.extended) {
            folder.listFiles()!!.forEach(File::deleteRecursively)
            val path = Fixtures.folder.resolve(case.path)
            if (case.feature == null) {
                assertEquals(originals[case.kind], answer(case.kind, path), case.path)
            } else {
                val error = assertFailsWith<UnsupportedVersion> { answer(case.kind, path) }
                assertContains(error.message, case.feature)
            }
        }
    }

    @Test
    fun `tensors are found by name, and only an unknown input is refused`() {
        val later = TensorInfo("later", emptyList(), "")
        fun gammas(change: Signature.() -> Signature): List<Float> {
            val manifest = Fixtures.executorch.manifest
            val graphs = manifest.graphs.mapValues { it.value.change() }
            Fixtures.bundleFolder.copyRecursively(folder, overwrite = true)
            folder.resolve(Manifest.FILE_NAME).writeBytes(
                Manifest.schema.encodeJson(manifest.copy(UNSEALED, graphs = graphs))
            )
            return Fixtures.load(Onnx, folder).use {
                it.adapt(Fixtures.smallContext).gammas.asList()
            }
        }
        assertEquals(
            gammas { this },
            gammas { Signature(inputs.reversed(), (outputs + later).reversed()) }
        )
        val file = folder.resolve(Manifest.FILE_NAME)
        file.writeText(
            file.readText().replace("\"inputs\":[", "\"inputs\":[${json.encodeToString(later)},")
        )
        assertContains(assertFailsWith<DamagedFile> { Manifest.read(folder) }.message, "[later]")
    }

    @Test
    fun `the checksum covers the spaces in any label, and no others`() {
        val photo = listOf(StoredPhoto("${"a".repeat(64)}.ppm"))
        val file = folder.resolve(INDEX)
        for (label in listOf("a b", "\"a b", "\\", "\\\"a b\\")) {
            val objects = mapOf(label to photo, "z z" to photo)
            val text = LibraryIndex.of(objects, null).data.decodeToString()
            assertTrue("\"format_version\":2,\"requires\":[]" in text && "set_aside" !in text)
            file.writeText(text.replace(",", ",\r\n\t "))
            assertEquals(objects, LibraryIndex.read(file).objects)
            file.writeText(text.replace("z z", "z  z"))
            assertFailsWith<DamagedFile> { LibraryIndex.read(file) }
        }
    }
}
