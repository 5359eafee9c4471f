package edgecase

import edgecase.storage.Tensor

/** The tensors that let an edit build on a profile. `docs/formats.md` describes them. */
internal enum class NotesTensors(group: String) {
    PHOTOS("notes"),
    CROPS("crop_notes");

    private val blank = "$group.blank"
    private val sampled = "$group.sampled"
    private val drift = "$group.drift"

    val flags = listOf(blank, sampled)

    fun encode(notes: Notes?): Map<String, Tensor> {
        fun tensor(flags: List<Boolean>) = Tensor.of(flags.map { if (it) 1 else 0 }.toIntArray())
        if (notes == null) return emptyMap()
        return mapOf(
            blank to tensor(notes.blank),
            sampled to tensor(notes.sampled),
            drift to Tensor.of(floatArrayOf(notes.drift.toFloat()))
        )
    }

    /** From [tensors] that were checked against [shapes]. */
    fun decode(tensors: Map<String, Tensor>): Notes? = tensors[drift]?.let { share ->
        fun read(name: String) = tensors.getValue(name).ints().map { it != 0 }
        Notes(read(blank), read(sampled), share.floats().single().toDouble())
    }

    fun shapes(photos: Int) = flags.associateWith { listOf(photos) } + (drift to listOf(1))
}
