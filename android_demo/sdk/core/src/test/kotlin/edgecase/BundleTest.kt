package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import edgecase.onnx.Onnx
import java.util.concurrent.Callable
import java.util.concurrent.CountDownLatch
import java.util.concurrent.Executors
import java.util.concurrent.FutureTask
import kotlin.concurrent.thread
import kotlin.math.abs
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

class BundleTest {
    private val bundle = Fixtures.executorch
    private val photos = Fixtures.smallContext
    private val profileFile = Fixtures.profileFile(HeadName.COSINE)
    private val unreadable = Photo { throw InvalidInput("unreadable") }

    @Test
    fun `photos fed one by one give the profile of the whole context`() {
        for (passes in listOf(null, 1, 2, 3)) {
            val adaptation = bundle.startAdaptation(passes)
            for ((label, photo) in Context.gather(photos) { it }.photos) {
                assertFailsWith<InvalidInput> { adaptation.add("stray", unreadable) }
                adaptation.add(label, photo)
            }
            assertContentEquals(
                bundle.adapt(photos, passes).toBytes(),
                adaptation.finish().toBytes()
            )
        }
    }

    @Test
    fun `photos fed class by class come to the same gammas with more passes`() {
        fun gap(passes: Int): Float {
            val adaptation = bundle.startAdaptation(passes)
            for ((label, some) in photos) some.forEach { adaptation.add(label, it) }
            val (fed, whole) = adaptation.finish().gammas to bundle.adapt(photos, passes).gammas
            return fed.indices.maxOf { abs(fed[it] - whole[it]) }
        }
        assertTrue(gap(6) < minOf(1e-3f, gap(1)))
    }

    @Test
    fun `progress counts every step, and can cancel, as can an interrupt`() {
        val total = 2 * photos.values.sumOf { it.size }
        val steps = mutableListOf<Pair<Int, Int>>()
        bundle.adapt(photos, passes = 2) { _, done, all -> steps += done to all }
        assertEquals((1..total).map { it to total }, steps)
        steps.clear()
        bundle.adapt(mapOf("a" to List(20) { query })) { _, done, all -> steps += done to all }
        assertEquals((1..32).map { it to 32 }, steps)
        assertFailsWith<IllegalStateException> { bundle.adapt(photos) { _, _, _ -> error("stop") } }
        assertFailsWith<InterruptedException> {
            bundle.adapt(photos) { _, done, _ ->
                assertEquals(1, done)
                Thread.currentThread().interrupt()
            }
        }
    }

    @Test
    fun `bad input is refused before a photo is read`() {
        val one = listOf(Photo { error("read") })
        listOf(
            { bundle.adapt(emptyMap()) },
            { bundle.adapt(mapOf("a" to one, "b" to emptyList())) },
            { bundle.adapt(mapOf(" \u0085" to one)) },
            { bundle.adapt(mapOf("\uD800" to one)) },
            { bundle.adapt(mapOf("\u00e9" to one, "e\u0301" to one)) },
            { bundle.adapt(mapOf("a" to one), passes = 0) },
            { bundle.adapt(mapOf("a" to one), strength = Double.NaN) },
            { bundle.startAdaptation().finish() },
            { ModelBundle.load(Fixtures.bundleFolder, Onnx, threads = 0) },
            { ModelBundle.load(Fixtures.folder, Onnx) }
        ).forEach { assertFailsWith<InvalidInput> { it() } }
        listOf(
            mapOf("é".repeat(501) to one),
            mapOf("a" to List(Limits.PHOTOS + 1) { one.single() }),
            (0..Limits.CLASSES).associate { "$it" to one }
        ).forEach { assertFailsWith<LimitExceeded> { bundle.adapt(it) } }
        assertFailsWith<EngineUnavailable> {
            ModelBundle.load(Fixtures.bundleFolder, Onnx, precision = Precision.INT8)
        }
    }

    @Test
    fun `an engine's faults are typed errors`() {
        val faults = listOf<(() -> List<FloatArray>) -> List<FloatArray>>(
            { call -> call().onEach { it[0] = Float.NaN } },
            { call -> call().map { it.copyOf(1) } },
            { error("native") }
        )
        for (fault in faults) {
            Fixtures.load(Watched(ExecuTorch, fault)).use {
                assertFailsWith<EngineFailure> { it.loadProfile(profileFile).predict(query) }
            }
        }
    }

    @Test
    fun `ExecuTorch's pool is not resized under an open bundle`() {
        assertEquals(1, bundle.threads)
        assertFailsWith<InvalidInput> {
            ModelBundle.load(Fixtures.bundleFolder, ExecuTorch, threads = 2)
        }
    }

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `threads that share a bundle get their own answers`(engine: String) {
        Fixtures.load(Fixtures.engine(engine)).use { bundle ->
            val profile = bundle.loadProfile(profileFile)
            val jobs =
                Fixtures.expected.queries.map { Callable<Any> { profile.predict(it.small) } } +
                    Callable<Any> { bundle.adapt(photos).gammas.asList() }
            val alone = jobs.map { it.call() }
            val pool = Executors.newFixedThreadPool(6)
            val together = pool.invokeAll(jobs.reversed() + jobs).map { it.get() }
            pool.shutdown()
            assertEquals(alone.reversed() + alone, together)
        }
    }

    @ParameterizedTest
    @ValueSource(strings = ["executorch", "onnx"])
    fun `closing waits for the call that is running`(engine: String) {
        val (entered, proceed) = CountDownLatch(1) to CountDownLatch(1)
        val paused = Watched(Fixtures.engine(engine)) { call ->
            entered.countDown()
            proceed.await()
            call()
        }
        val bundle = Fixtures.load(paused)
        val profile = bundle.loadProfile(profileFile)
        val running = FutureTask { profile.predict(query) }.also { thread(block = it::run) }
        entered.await()
        val closing = thread(block = bundle::close)
        while (closing.isAlive && closing.state != Thread.State.WAITING) Thread.yield()
        val closedEarly = !closing.isAlive
        proceed.countDown()
        closing.join()
        assertFalse(closedEarly)
        val python = Fixtures.expected.queries.first().results.getValue(profile.head)
        assertEquals(python.label, running.get().label)
        assertFailsWith<BundleClosed> { profile.predict(query) }
        bundle.close()
    }
}
