package edgecase

import edgecase.benchmark.Benchmark
import edgecase.benchmark.Device
import edgecase.benchmark.PredictionTime
import edgecase.benchmark.summarise
import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx
import edgecase.storage.UNSEALED
import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.jupiter.api.io.TempDir

class BenchmarkTest {
    private val device = Device("host", "JVM", "Linux", "any", 1)

    private fun report(engine: Engine, vararg photos: Int, bundle: File = Fixtures.bundleFolder) =
        Benchmark(bundle, engine, threads = 1, photos = photos.asList())
            .run(device)

    @Test
    fun `both engines match the reference, and do the work that the method asks for`() {
        var calls = 0
        val counted = Watched(ExecuTorch) { call -> call().also { calls++ } }
        var callsBeforeFinding = 0
        val first = Benchmark(
            Fixtures.bundleFolder,
            counted,
            threads = 1,
            photos = listOf(4, 50, 60)
        )
            .run(device) { _, _, _ -> callsBeforeFinding = calls }
        val runs = first.runs + report(Onnx, 10).runs
        val finding = first.runs.single().finding!!
        assertEquals(50, finding.find.runs)
        assertEquals(3 + (4 + 4) + (12 + 50) + (12 + 60) + 10 + 50, callsBeforeFinding)
        assertTrue(calls > callsBeforeFinding + 60 + 60)
        assertContains(first.toJson(), "\"passes\":null")
        assertEquals(listOf(2, 10, 6, 2), runs.flatMap { it.adaptation }.map { it.classes })
        assertTrue(runs.all { it.parity.passed && it.peakMemoryMb >= it.memoryBeforeMb })
        Fixtures.written.apply { mkdirs() }.resolve("benchmark.json")
            .writeText(first.copy(runs = runs).toJson())
    }

    @Test
    fun `the reference's tensors are found by name`(@TempDir folder: File) {
        val manifest = Fixtures.executorch.manifest
        val graphs = manifest.graphs.mapValues { (_, signature) ->
            Signature(signature.inputs.reversed(), signature.outputs.reversed())
        }
        Fixtures.bundleFolder.copyRecursively(folder)
        folder.resolve(Manifest.FILE_NAME)
            .writeBytes(Manifest.schema.encodeJson(manifest.copy(UNSEALED, graphs = graphs)))
        assertTrue(report(Onnx, 2, bundle = folder).runs.single().parity.passed)
    }

    @Test
    fun `one wrong or missing number fails the reference check`() {
        for (fault in listOf(1000f, Float.NaN)) {
            var calls = 0
            val faulty = Watched(ExecuTorch) { call ->
                call().also { if (++calls == 2) it.last()[5] += fault }
            }
            val parity = report(faulty, 2).runs.single().parity
            assertFalse(parity.passed)
            assertEquals(fault.isNaN(), parity.error == null)
        }
    }

    @Test
    fun `p90 is by nearest rank`() {
        assertEquals(PredictionTime(25.5, 45.0, 50), summarise(List(50) { 50.0 - it }))
    }

    @Test
    fun `counts of photos are checked`() {
        assertFailsWith<InvalidInput> { report(Onnx) }
        assertFailsWith<InvalidInput> { report(Onnx, 10, 1) }
    }
}
