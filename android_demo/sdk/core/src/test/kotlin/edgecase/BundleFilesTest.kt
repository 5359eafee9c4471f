package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import edgecase.heads.unit
import edgecase.storage.Tensor
import edgecase.storage.TensorFile
import edgecase.storage.UNSEALED
import edgecase.storage.sha256
import java.io.File
import java.io.RandomAccessFile
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

/** Which of a bundle's files are needed, and for how long. */
class BundleFilesTest {
    @TempDir
    lateinit var folder: File

    private fun packed(source: File = Fixtures.bundleFolder) =
        PackedBundle("packed") { source.resolve(it).inputStream() }

    private fun ModelBundle.answer() = use {
        adapt(Fixtures.smallContext, passes = 1).predict(query)
    }

    private fun overwriteInPlace() = folder.walk().filter { it.isFile }.forEach { file ->
        RandomAccessFile(file, "rw").use { it.write(ByteArray(it.length().toInt()) { 64 }) }
    }

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `what was checked is what runs`(name: String) {
        val engine = Fixtures.engine(name)
        val expected = Fixtures.load(engine).answer()
        val format = packed().manifest.formatFor(engine.name)
        val copies = mutableListOf<File>()
        val overtaken = object : Engine by engine {
            override fun start(
                folder: File,
                format: Format,
                signatures: Map<GraphName, Signature>,
                threads: Int
            ): Engine.Session {
                copies += folder
                overwriteInPlace()
                return engine.start(folder, format, signatures, threads)
            }
        }
        packed().unpack(format, folder)
        val loaded = listOf(
            Fixtures.load(overtaken, folder),
            packed().load(format, folder, overtaken, threads = 1)
        )
        folder.listFiles()!!.forEach { it.writeText("") }
        assertEquals(listOf(expected, expected), loaded.map { it.answer() })
        assertEquals(listOf(false, false), copies.map(File::exists))
    }

    @Test
    fun `an app's own bundle loads with no room for a private copy`() {
        val expected = Fixtures.load(ExecuTorch).answer()
        val temporary = System.setProperty("java.io.tmpdir", "${folder.resolve("missing")}")
        try {
            assertFailsWith<StorageError> { Fixtures.load(ExecuTorch) }
            val bundle = packed().load(Fixtures.executorch.format, folder, ExecuTorch, threads = 1)
            assertEquals(expected, bundle.answer())
        } finally {
            System.setProperty("java.io.tmpdir", temporary)
        }
    }

    @Test
    fun `a copy with one format's files loads and unpacks`() {
        for (variant in Fixtures.expected.variants.distinctBy { it.engine to it.precision }) {
            val engine = Fixtures.engine(variant.engine)
            val source = Fixtures.folder.resolve(variant.bundle)
            val format = Manifest.read(source).formatFor(engine.name, variant.precision)
            val copy = folder.resolve("$format")
            val files = format.files + Manifest.read(source).neededFiles
            for (path in files.map { it.path } + Manifest.FILE_NAME) {
                source.resolve(path).copyTo(copy.resolve(path))
            }
            assertEquals(format, Fixtures.load(engine, copy).use { it.format })
            val unpacked = packed(copy).load(format, folder.resolve("$format again"), engine, 1)
            assertEquals(format, unpacked.use { it.format })
        }
    }

    @Test
    fun `the background is unpacked, checked, and used`(@TempDir copy: File) {
        fun write(rows: List<FloatArray>) {
            val data = TensorFile.encode("{}", mapOf("embeddings" to Tensor.of(rows)))
            val file = BundleFile("rooms", data.size.toLong(), sha256 { update(data) })
            val manifest = Fixtures.executorch.manifest.copy(UNSEALED, background = file)
            folder.resolve(file.path).writeBytes(data)
            folder.resolve(Manifest.FILE_NAME).writeBytes(Manifest.schema.encodeJson(manifest))
        }
        Fixtures.bundleFolder.copyRecursively(folder)
        val usual = Fixtures.executorch.adapt(Fixtures.smallContext, passes = 1)
        write(listOf(usual.embed(query).unit()))
        val asRoom = packed(folder).load(Fixtures.executorch.format, copy, ExecuTorch, 1).answer()
        assertTrue(asRoom.distance > usual.predict(query).distance)
        copy.resolve("rooms").delete()
        write(listOf(FloatArray(3)))
        for ((bundle, problem) in listOf(copy to "rooms is missing", folder to "do not fit")) {
            val error = assertFailsWith<DamagedFile> { Fixtures.load(ExecuTorch, bundle) }
            assertContains(error.message, problem)
        }
    }

    @Test
    fun `a damaged packed file is named, and is not unpacked`(@TempDir target: File) {
        Fixtures.bundleFolder.copyRecursively(folder)
        folder.resolve("model.pte").appendText("x")
        val theirs = target.resolve(".x.partial").apply { writeText("mine") }
        val error = assertFailsWith<DamagedFile> {
            packed(folder).unpack(Fixtures.executorch.format, target)
        }
        assertContains(error.message, "packed/model.pte")
        assertFalse(target.resolve("model.pte").exists())
        assertEquals("mine", theirs.readText())
    }
}
