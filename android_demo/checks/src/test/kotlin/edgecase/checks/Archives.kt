package edgecase.checks

import java.io.File
import java.util.zip.ZipFile
import java.util.zip.ZipInputStream

val onnxRuntime = File(System.getProperty("onnxruntime"))

/** A file of one of the SDK's modules, in the repository that `publish` wrote. */
fun published(module: String, extension: String): File {
    val release = File(
        "sdk/build/repository/edgecase/$module"
    ).listFiles(File::isDirectory)!!.single()
    return release.resolve("$module-${release.name}.$extension")
}

fun File.entry(name: String): ByteArray =
    ZipFile(this).use { it.getInputStream(it.getEntry(name)).readBytes() }

/** The class files of a jar, or of an Android archive's [inner] one, named as `java/lang/String`. */
fun File.classes(inner: String = "classes.jar"): Map<String, ByteArray> {
    val jar = if (extension == "aar") entry(inner) else readBytes()
    return ZipInputStream(jar.inputStream()).use { zip ->
        generateSequence(zip::getNextEntry)
            .filter { it.name.endsWith(".class") }
            .associate { it.name.removeSuffix(".class") to zip.readBytes() }
    }
}
