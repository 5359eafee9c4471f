package edgecase

import edgecase.Fixtures.query
import edgecase.executorch.ExecuTorch
import edgecase.storage.FolderLock
import java.io.File
import java.util.concurrent.CountDownLatch
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFailsWith
import kotlin.test.assertNotEquals
import kotlin.test.assertTrue
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.cancel
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.junit.jupiter.api.io.TempDir

class SuspendingTest {
    @TempDir
    lateinit var folder: File

    private val bundle = Fixtures.executorch

    private fun List<LibraryObject>.counts() = map { it.label to it.photoCount }

    @Test
    fun `the calls give what the blocking ones give, on another thread`() = runBlocking<Unit> {
        val caller = Thread.currentThread()
        val context = mapOf("a" to listOf(query))
        val profile = ModelBundle.awaitLoad(Fixtures.bundleFolder, ExecuTorch, threads = 1).use {
            it.awaitAdapt(context) { _, _, _ -> assertNotEquals(caller, Thread.currentThread()) }
        }
        val file = folder.resolve("me.profile").also { profile.awaitSave(it) }
        val fed = bundle.startAdaptation().apply { awaitAdd("a", query) }.awaitFinish()
        assertContentEquals(bundle.adapt(context).toBytes(), fed.toBytes())
        assertEquals(fed.predict(query), bundle.awaitLoadProfile(file).awaitPredict(query))
        assertContentEquals(fed.embed(query), fed.awaitEmbed(query))
        assertFailsWith<InvalidInput> { bundle.awaitAdapt(emptyMap()) }
    }

    @Test
    fun `the objects follow each edit, and another's once it is noticed`() = runBlocking {
        val library = bundle.awaitLibrary(folder)
        val seen = mutableListOf<List<Pair<String, Int>>>()
        val following = launch(Dispatchers.Unconfined) {
            library.objects.collect { seen += it.counts() }
        }
        library.awaitAdd("mug", photos.take(2))
        library.awaitAdd("keys", photos.takeLast(1))
        assertFailsWith<InvalidInput> { library.awaitRename("mug", "keys") }
        library.awaitRename("mug", "cup")
        library.awaitRemovePhoto("cup", 0)
        assertEquals(1, library.awaitPhotos("cup").size)
        bundle.awaitLibrary(folder).awaitRemove("keys")
        assertEquals("cup", library.awaitPredict(query).label)
        following.cancel()
        val expected = listOf(
            emptyList(),
            listOf("mug" to 2),
            listOf("keys" to 1, "mug" to 2),
            listOf("cup" to 2, "keys" to 1),
            listOf("cup" to 1, "keys" to 1),
            listOf("cup" to 1)
        )
        assertEquals(expected, seen)
    }

    @Test
    fun `a cancelled edit stops at the next photo, and changes nothing`() = runBlocking {
        val library = taught(folder)
        val before = folder.snapshot() to library.objects.value
        var steps = 0
        launch {
            library.awaitAdd("hat", listOf(query)) { _, done, _ ->
                steps = done
                cancel()
            }
        }.join()
        assertEquals(1, steps)
        assertEquals(before, folder.snapshot() to library.objects.value)
    }

    @Test
    fun `an edit that waits for another can be cancelled`() = runBlocking {
        val library = taught(folder)
        val started = CountDownLatch(1)
        FolderLock.take(folder).use {
            val waiting = launch(Dispatchers.Default, CoroutineStart.UNDISPATCHED) {
                started.countDown()
                library.awaitRemove("mug")
            }
            started.await()
            waiting.cancelAndJoin()
        }
        assertEquals(listOf("keys", "mug"), library.labels)
    }

    @Test
    fun `a bundle that loads after its caller was cancelled is closed`() = runBlocking {
        val late = Fixtures.load(ExecuTorch)
        val job = launch { ModelBundle.awaitLoad { late.also { cancel() } } }.apply { join() }
        assertTrue(job.isCancelled)
        assertFailsWith<BundleClosed> { late.adapt(Fixtures.smallContext) }
        Unit
    }
}
