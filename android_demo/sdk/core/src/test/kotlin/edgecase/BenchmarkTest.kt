package edgecase

import edgecase.benchmark.Benchmark
import edgecase.benchmark.Device
import edgecase.benchmark.PredictionTime
import edgecase.benchmark.summarise
import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue

class BenchmarkTest {
    private fun report(engine: Engine, vararg photos: Int) =
        Benchmark(Fixtures.bundleFolder, engine, threads = 1, photos = photos.asList())
            .run(Device("host", "JVM", "Linux", "any", 1))

    @Test
    fun `both engines match the reference, and do the work that the method asks for`() {
        var calls = 0
        val counted = Watched(ExecuTorch) { call -> call().also { calls++ } }
        val first = report(counted, 4, 50, 60)
        val runs = first.runs + report(Onnx, 10).runs
        assertEquals(2 + first.model.passes * (4 + 50 + 60) + 10 + 50, calls)
        assertEquals(listOf(2, 10, 6, 2), runs.flatMap { it.adaptation }.map { it.classes })
        assertTrue(runs.all { it.parity.passed && it.peakMemoryMb >= it.memoryBeforeMb })
        Fixtures.written.apply { mkdirs() }.resolve("benchmark.json")
            .writeText(first.copy(runs = runs).toJson())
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
