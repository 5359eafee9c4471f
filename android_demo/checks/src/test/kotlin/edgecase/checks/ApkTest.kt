package edgecase.checks

import java.io.File
import kotlin.test.Test
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlin.test.assertFalse
import kotlin.test.assertTrue
import org.objectweb.asm.ClassReader
import org.objectweb.asm.tree.ClassNode

private const val PAGE = 16 * 1024

/** The example has no rules or manifest lines of its own, so it shows what the SDK's do. */
class ApkTest {
    private val app = Apk(File("app/build/outputs/apk/onnx/release/app-onnx-release.apk"))
    private val example = Apk(File("example/build/outputs/apk/release/example-release.apk"))
    private val both = listOf(app, example)

    @Test
    fun `they are signed and minified`() {
        for (apk in both) {
            assertTrue(apk.isSigned, "${apk.file}")
            assertFalse("edgecase/LibraryState" in apk.classes, "${apk.file}")
        }
    }

    @Test
    fun `their native libraries suit 16 KB pages`() {
        for (apk in both) {
            val libraries = apk.libraries
            assertTrue(libraries.any { it.name == "lib/arm64-v8a/libonnxruntime.so" })
            for (library in libraries) {
                assertTrue(library.isStored && library.offset % PAGE == 0L, library.name)
                assertTrue(library.alignments.min() >= PAGE, library.name)
            }
        }
    }

    @Test
    fun `they have no network and no telemetry`() {
        fun Apk.permissions() = declared("uses-permission").filter { it.startsWith("android.") }
        val asked = listOf("android.permission.CAMERA", "android.permission.VIBRATE")
        assertEquals(asked, app.permissions().sorted())
        assertEquals(emptyList(), example.permissions())
        assertEquals(setOf("androidx.startup.InitializationProvider"), app.declared("provider"))
        assertEquals(emptySet(), example.declared("provider"))
    }

    @Test
    fun `they keep every class that ONNX Runtime's native code names, with its members`() {
        val runtime = onnxRuntime.classes()
        for (apk in both) {
            val named = apk.libraries.flatMap { library ->
                val text = library.data.toString(Charsets.ISO_8859_1)
                Regex("ai/onnxruntime/[\\w/$]+").findAll(text).map { it.value }
            }.toSet().filter { it in runtime }
            assertTrue("ai/onnxruntime/OrtException" in named)
            val kept = apk.classes
            for (name in named) {
                val type = ClassNode().also { ClassReader(runtime[name]).accept(it, 0) }
                val members = type.methods.map { it.name }.filterNot { '$' in it } +
                    type.fields.map { it.name }.filterNot { '$' in it }
                assertEquals(emptyList(), members - kept[name].orEmpty(), "$name in ${apk.file}")
            }
        }
    }

    @Test
    fun `the app keeps every class that CameraX's and Compose's native code names`() {
        // As in `FindClass`, or in the symbol of a native method.
        val className = Regex("androidx[/_]([a-z]+[/_])+[A-Z][A-Za-z0-9]*")
        val named = app.libraries.flatMap { library ->
            className.findAll(library.data.toString(Charsets.ISO_8859_1))
                .map { it.value.replace('_', '/') }
        }.toSet()
        assertTrue("androidx/camera/core/ImageProcessingUtil" in named)
        assertEquals(emptySet(), named - app.classes.keys)
    }

    @Test
    fun `the app holds its bundle unchanged`() {
        val assets = File("build/assets/onnx")
        val files = assets.walk().filter { it.isFile && !it.isHidden }.toList()
        assertTrue(
            files.map {
                it.name
            }.containsAll(listOf("manifest.json", "background.safetensors"))
        )
        for (file in files) {
            assertContentEquals(
                file.readBytes(),
                app.file.entry("assets/${file.relativeTo(assets)}")
            )
        }
    }
}
