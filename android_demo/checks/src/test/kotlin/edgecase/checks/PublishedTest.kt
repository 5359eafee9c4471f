package edgecase.checks

import java.io.File
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertContentEquals
import kotlin.test.assertEquals
import kotlinx.validation.api.dump
import kotlinx.validation.api.filterOutNonPublic
import kotlinx.validation.api.loadApiFromJvmClasses

class PublishedTest {
    @Test
    fun `the public API is the one in the dumps`() {
        for (module in listOf("core", "android", "camerax", "executorch", "onnx")) {
            val classes = published(module, if (module == "core") "jar" else "aar").classes()
            val api = classes.values.asSequence().map { it.inputStream() }
                .loadApiFromJvmClasses().filterOutNonPublic().dump(StringBuilder())
            val dump = File("sdk/api/$module.api")
            if (System.getProperty("updateApi").toBoolean()) dump.writeText("$api")
            assertEquals(dump.readText(), "$api", "If that is meant, run check.sh -PupdateApi.")
        }
    }

    @Test
    fun `ExecuTorch's archive brings the real runtime, and rules that keep it`() {
        for (metadata in listOf("pom", "module")) {
            assertContains(published("executorch", metadata).readText(), "executorch-android")
        }
        val rules = published("executorch", "aar").entry("proguard.txt").decodeToString()
        assertContains(rules, "-keep class org.pytorch.executorch.**")
    }

    @Test
    fun `ONNX's archive has the runtime's code, and neither adds nor removes a permission`() {
        val ours = published("onnx", "aar")
        assertEquals(onnxRuntime.classes().keys, ours.classes("libs/onnxruntime.jar").keys)
        for (abi in listOf("arm64-v8a", "armeabi-v7a", "x86", "x86_64")) {
            val library = "jni/$abi/libonnxruntime4j_jni.so"
            assertContentEquals(onnxRuntime.entry(library), ours.entry(library))
        }
        fun File.mentions() = listOf("uses-permission", "provider")
            .filter { it in entry("AndroidManifest.xml").decodeToString() }
        assertEquals(emptyList(), ours.mentions())
        assertEquals(2, onnxRuntime.mentions().size, "A plain dependency may now be enough.")
    }

    @Test
    fun `the README's example is the example app's`() {
        val shown = File(
            "README.md"
        ).readText().substringAfter("```kotlin\n").substringBefore("```")
        assertContains(
            File("example/src/main/kotlin/example/things/Recognise.kt").readText(),
            shown
        )
    }
}
