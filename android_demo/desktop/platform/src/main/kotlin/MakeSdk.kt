import java.io.File
import java.util.zip.Deflater
import java.util.zip.ZipEntry
import java.util.zip.ZipFile
import java.util.zip.ZipOutputStream

private const val API = 35
private const val BUILD_TOOLS = "36.0.0"
private val JAVA_MODULES = listOf("java.base", "java.logging", "java.sql")
private val RESOURCES = listOf("AndroidManifest.xml", "resources.arsc")

// The plugin only checks that these exist. It brings its own aapt2, R8, aligner and signer.
private val TOOLS =
    listOf("aapt", "aapt2", "aidl", "dexdump", "llvm-rs-cc", "split-select", "zipalign")

/**
 * Makes an Android SDK for a machine that cannot download one, from Robolectric's `android-all` and
 * the JDK. The arguments are that jar and the folder to write.
 *
 * Unlike the real SDK, it has Android's hidden APIs, and does not say when each API was added.
 */
fun main(arguments: Array<String>) {
    val (framework, sdk) = arguments.map(::File)
    val modules = File(System.getProperty("java.home"), "jmods")
    val java = JAVA_MODULES.flatMap { stubsIn(modules.resolve("$it.jmod")) }.toMap()
    val resources = RESOURCES.associateWith(framework::entry)
    with(sdk.resolve("platforms/android-$API").apply { mkdirs() }) {
        resolve("core-for-system-modules.jar").writeJar(java)
        resolve("android.jar").writeJar(stubsIn(framework).toMap() + resources + java)
        resolve("build.prop").writeBytes(framework.entry("build.prop"))
        resolve("source.properties").writeText("Pkg.Revision=1\nAndroidVersion.ApiLevel=$API\n")
    }
    with(sdk.resolve("build-tools/$BUILD_TOOLS").apply { mkdirs() }) {
        TOOLS.forEach { resolve(it).writeText("") }
        resolve("core-lambda-stubs.jar").writeJar(emptyMap())
        resolve("source.properties").writeText("Pkg.Revision=$BUILD_TOOLS\n")
    }
}

private fun stubsIn(archive: File): List<Pair<String, ByteArray>> = ZipFile(archive).use { zip ->
    zip.entries().toList().mapNotNull { entry ->
        val name = entry.name.removePrefix("classes/")
        val isWanted = name.endsWith(".class") && isPlatformType(name)
        if (isWanted) name to stub(zip.getInputStream(entry).readBytes()) else null
    }
}

private fun File.entry(name: String) =
    ZipFile(this).use { it.getInputStream(it.getEntry(name)).readBytes() }

private fun File.writeJar(files: Map<String, ByteArray>) =
    ZipOutputStream(outputStream().buffered()).use { jar ->
        jar.setLevel(Deflater.BEST_SPEED)
        for ((name, data) in files.toSortedMap()) {
            jar.putNextEntry(ZipEntry(name))
            jar.write(data)
        }
    }
