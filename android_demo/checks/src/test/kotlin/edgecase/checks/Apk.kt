package edgecase.checks

import com.android.apksig.ApkVerifier
import com.android.apksig.internal.apk.AndroidBinXmlParser
import com.android.tools.smali.dexlib2.DexFileFactory
import java.io.File
import java.nio.ByteBuffer
import java.nio.ByteOrder
import org.apache.commons.compress.archivers.zip.ZipFile

/** What a phone would find in an APK. */
class Apk(val file: File) {
    class NativeLibrary(
        val name: String,
        val offset: Long,
        val isStored: Boolean,
        val data: ByteArray
    ) {
        /** That of each loadable segment, from the program headers of a 64-bit ELF file. */
        val alignments: List<Long>
            get() = with(ByteBuffer.wrap(data).order(ByteOrder.LITTLE_ENDIAN)) {
                val (table, size, count) = listOf(
                    getInt(0x20),
                    getShort(0x36).toInt(),
                    getShort(0x38).toInt()
                )
                List(count) {
                    table + it * size
                }.filter { getInt(it) == PT_LOAD }.map { getLong(it + 0x30) }
            }
    }

    val isSigned: Boolean get() = ApkVerifier.Builder(file).build().verify().isVerified

    val libraries: List<NativeLibrary>
        get() = ZipFile.builder().setFile(file).get().use { zip ->
            zip.entries.toList().filter { it.name.endsWith(".so") }.map {
                val data = zip.getInputStream(it).readBytes()
                NativeLibrary(it.name, it.dataOffset, it.size == it.compressedSize, data)
            }
        }

    /** The members' names of each class, which is named as in `java/lang/String`. */
    val classes: Map<String, Set<String>>
        get() = with(DexFileFactory.loadDexContainer(file, null)) {
            dexEntryNames.flatMap { getEntry(it)!!.dexFile.classes }.associate { type ->
                val members = type.methods.map { it.name } + type.fields.map { it.name }
                type.type.removeSurrounding("L", ";") to members.toSet()
            }
        }

    /** The `android:name` of each of the manifest's elements with this [tag]. */
    fun declared(tag: String): Set<String> = buildSet {
        with(AndroidBinXmlParser(ByteBuffer.wrap(file.entry("AndroidManifest.xml")))) {
            while (next() != AndroidBinXmlParser.EVENT_END_DOCUMENT) {
                if (eventType == AndroidBinXmlParser.EVENT_START_ELEMENT && name == tag) {
                    val index = (0 until attributeCount).single { getAttributeName(it) == "name" }
                    add(getAttributeStringValue(index))
                }
            }
        }
    }

    private companion object {
        const val PT_LOAD = 1
    }
}
