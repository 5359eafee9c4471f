package edgecase.benchmark

import edgecase.EngineName
import edgecase.HeadName
import edgecase.Precision
import edgecase.storage.json
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.Json

private val lineJson = Json(json) { encodeDefaults = true }
private val prettyJson = Json(lineJson) { prettyPrint = true }

/** The JSON that the host benchmark and both apps write. MB is a million bytes. */
@Serializable
@ConsistentCopyVisibility
public data class Report internal constructor(
    val format: String = "edge-case-benchmark",
    val formatVersion: Int = 1,
    val device: Device,
    val model: MeasuredModel,
    val runs: List<Run>
) {
    /** On one line, unless [pretty]. */
    public fun toJson(pretty: Boolean = false): String =
        (if (pretty) prettyJson else lineJson).encodeToString(serializer(), this)
}

/** Where the benchmark ran. [platform] is `android` or `host`. */
@Serializable
public data class Device(
    val platform: String,
    val name: String,
    val os: String,
    val cpu: String,
    val cores: Int
)

/** [passes] is null where the gammas came from a sample. */
@Serializable
@ConsistentCopyVisibility
public data class MeasuredModel internal constructor(
    val identity: String,
    val backbone: String,
    val size: Int,
    val passes: Int?,
    val head: HeadName
)

/** One engine at one precision. [loadMs] covers the hashes, loading, and one call of each graph. */
@Serializable
@ConsistentCopyVisibility
public data class Run internal constructor(
    val engine: EngineName,
    val precision: Precision,
    val runtimeVersion: String,
    val threads: Int,
    val fileBytes: Long,
    val loadMs: Double,
    val adaptation: List<AdaptationTime>,
    val prediction: PredictionTime,
    val finding: FindingTime?,
    val memoryBeforeMb: Double,
    val peakMemoryMb: Double,
    val thermal: Thermal?,
    val parity: ReferenceCheck
)

/** One adaptation, fitting the head included, and the process's peak memory so far. */
@Serializable
@ConsistentCopyVisibility
public data class AdaptationTime internal constructor(
    val photos: Int,
    val classes: Int,
    val ms: Double,
    val peakMemoryMb: Double
)

/** From pixels at size to an answer, after a warm-up. */
@Serializable
@ConsistentCopyVisibility
public data class PredictionTime internal constructor(
    val medianMs: Double,
    val p90Ms: Double,
    val runs: Int
)

/**
 * On a generated frame of 640 by 480 pixels with one taught thing in it.
 *
 * @property trackerMs the mean over 60 updates of a new tracker, its searches included.
 * @property found how many things `find` gave. Unless that is 1, the times are not the usual ones.
 */
@Serializable
@ConsistentCopyVisibility
public data class FindingTime internal constructor(
    val find: PredictionTime,
    val trackerMs: Double,
    val found: Int
)

/** The platform's own names for its thermal state. */
@Serializable
@ConsistentCopyVisibility
public data class Thermal internal constructor(val before: String, val after: String)

/** The largest [error] as a share of the reference's largest value, or null if not finite. */
@Serializable
@ConsistentCopyVisibility
public data class ReferenceCheck internal constructor(
    val error: Double?,
    val tolerance: Double,
    val passed: Boolean
)
