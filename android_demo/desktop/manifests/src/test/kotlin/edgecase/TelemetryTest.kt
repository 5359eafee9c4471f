package edgecase

import com.android.manifmerger.ManifestMerger2
import com.android.manifmerger.ManifestMerger2.Invoker.Feature
import com.android.manifmerger.ManifestSystemProperty
import com.android.manifmerger.MergingReport
import com.android.utils.NullLogger
import java.io.File
import java.util.zip.ZipFile
import kotlin.test.Test
import kotlin.test.assertEquals
import kotlin.test.assertTrue
import org.junit.Rule
import org.junit.rules.TemporaryFolder

private const val INTERNET = "android.permission.INTERNET"
private const val NETWORK_STATE = "android.permission.ACCESS_NETWORK_STATE"

class TelemetryTest {
    @get:Rule
    val folder = TemporaryFolder()

    private val runtime get() = manifestIn("runtime")
    private val sdk get() = manifestIn("sdk")

    @Test
    fun `ONNX Runtime alone brings a provider and the network`() {
        assertEquals(
            setOf("ai.onnxruntime.TelemetryInitializer", INTERNET, NETWORK_STATE),
            merged(asking("my.app"), runtime)
        )
    }

    @Test
    fun `our archive takes them out`() {
        assertEquals(emptySet(), merged(asking("my.app"), sdk, runtime))
    }

    @Test
    fun `an app keeps the permissions that it asks for`() {
        for (own in listOf(setOf(INTERNET), setOf(NETWORK_STATE), setOf(INTERNET, NETWORK_STATE))) {
            assertEquals(own, merged(asking("my.app", own), sdk, runtime))
        }
    }

    @Test
    fun `another library keeps its permission if it comes first, or if the app asks too`() {
        val other = asking("other.library", setOf(INTERNET))
        assertEquals(setOf(INTERNET), merged(asking("my.app"), other, sdk, runtime))
        assertEquals(emptySet(), merged(asking("my.app"), sdk, other, runtime))
        val app = asking("my.app", setOf(INTERNET))
        assertEquals(setOf(INTERNET), merged(app, sdk, other, runtime))
    }

    @Test
    fun `the demo app has the camera alone, with or without our archive`() {
        val app = File(System.getProperty("app"))
        assertEquals(setOf("android.permission.CAMERA"), merged(app, sdk, runtime))
        assertEquals(setOf("android.permission.CAMERA"), merged(app, runtime))
    }

    private fun manifestIn(archive: String) = ZipFile(System.getProperty(archive)).use { zip ->
        saved(zip.getInputStream(zip.getEntry("AndroidManifest.xml")).reader().readText())
    }

    private fun asking(name: String, permissions: Set<String> = emptySet()) = saved(
        """
        <manifest xmlns:android="http://schemas.android.com/apk/res/android" package="$name">
            ${permissions.joinToString("") { """<uses-permission android:name="$it" />""" }}
            <application />
        </manifest>
        """
    )

    private fun saved(text: String) = folder.newFile().apply { writeText(text) }

    /** The permissions and providers that the app ends up with. Earlier libraries come first. */
    private fun merged(app: File, vararg libraries: File): Set<String> {
        val report = ManifestMerger2.newMerger(
            app,
            NullLogger(),
            ManifestMerger2.MergeType.APPLICATION
        )
            .addLibraryManifests(*libraries)
            .setNamespace("my.app")
            .setOverride(ManifestSystemProperty.Document.PACKAGE, "my.app")
            .setOverride(ManifestSystemProperty.UsesSdk.MIN_SDK_VERSION, "29")
            .withFeatures(
                Feature.REMOVE_TOOLS_DECLARATIONS,
                Feature.NO_IMPLICIT_PERMISSION_ADDITION
            )
            .merge()
        assertTrue(report.result.isSuccess, "${report.loggingRecords}")
        val text = checkNotNull(report.getMergedDocument(MergingReport.MergedManifestKind.MERGED))
        return Regex("""<(?:uses-permission|provider)\b[^>]*?android:name="([^"]+)"""")
            .findAll(text).map { it.groupValues[1] }.toSet()
    }
}
