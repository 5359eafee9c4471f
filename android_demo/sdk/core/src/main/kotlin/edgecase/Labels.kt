package edgecase

import java.nio.charset.CharacterCodingException
import java.text.Normalizer

/** Labels are any text. They are kept as given, and compared in Unicode's composed form. */
internal object Labels {
    // Python counts NEXT LINE as white space, and Java does not.
    private const val NEXT_LINE = '\u0085'

    /** What two spellings of one [label] have in common, if it is text that every SDK can store. */
    fun key(label: String): String {
        if (label.all { it.isWhitespace() || it == NEXT_LINE }) {
            throw InvalidInput("A label must be text that is not blank.")
        }
        val bytes = try {
            label.encodeToByteArray(throwOnInvalidSequence = true)
        } catch (error: CharacterCodingException) {
            throw InvalidInput("The label '${label.take(20)}' is not valid Unicode.", error)
        }
        Limits.enforce("The label '${label.take(20)}'...", bytes.size, "bytes", Limits.LABEL_BYTES)
        return Normalizer.normalize(label, Normalizer.Form.NFC)
    }

    /** The checked labels of one context, in the order of their UTF-8 bytes. */
    fun inOrder(labels: Collection<String>): List<String> {
        Limits.enforce("The context", labels.size, "classes", Limits.CLASSES)
        val seen = HashSet<String>()
        labels.find { !seen.add(key(it)) }?.let {
            throw InvalidInput("The label '$it' occurs twice. Merge the two, or rename one.")
        }
        // Strings compare by UTF-16 units, which puts emoji elsewhere. Latin-1 keeps byte order.
        return labels.sortedBy { it.encodeToByteArray().toString(Charsets.ISO_8859_1) }
    }

    /** The one of [held] that is a spelling of [label]. */
    fun find(held: Collection<String>, label: String): String? {
        val wanted = key(label)
        return if (label in held) label else held.find { key(it) == wanted }
    }
}
