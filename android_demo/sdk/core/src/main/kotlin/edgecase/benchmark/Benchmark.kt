package edgecase.benchmark

import edgecase.Engine
import edgecase.InvalidInput
import edgecase.Limits
import edgecase.Manifest
import edgecase.ModelBundle
import edgecase.Photo
import edgecase.Precision
import edgecase.Profile
import edgecase.Progress
import edgecase.Square
import edgecase.Tracker
import edgecase.checkRange
import edgecase.storageErrors
import java.io.File
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.DurationUnit
import kotlin.time.measureTime
import kotlin.time.measureTimedValue

/**
 * Measures the bundle in [folder] on one engine, by the method of `edge-case bench`, and checks the
 * engine against the bundle's reference vectors. It adapts once for each count of [photos].
 *
 * Peak memory is that of the process's whole life, so give each run a new process.
 */
public class Benchmark(
    private val folder: File,
    private val engine: Engine,
    private val threads: Int = ModelBundle.DEFAULT_THREADS,
    private val precision: Precision? = null,
    private val photos: List<Int> = DEFAULT_PHOTOS
) {
    init {
        if (photos.isEmpty()) throw InvalidInput("A benchmark needs at least one count of photos.")
        photos.forEach { checkRange("A count of photos", it, 2..Limits.PHOTOS) }
    }

    /** [progress] is only called between measurements. */
    public fun run(
        device: Device,
        thermalState: (() -> String)? = null,
        progress: Progress = Progress.SILENT
    ): Report {
        val manifest = Manifest.read(folder)
        val run = measure(manifest, thermalState, progress)
        val model = with(manifest) {
            MeasuredModel(
                model.identity,
                model.backbone,
                preprocessing.size,
                defaults.passesFor(null),
                defaults.head
            )
        }
        return Report(device = device, model = model, runs = listOf(run))
    }

    private fun measure(manifest: Manifest, thermal: (() -> String)?, progress: Progress): Run {
        var done = 0
        fun step() = progress.report("Measuring", done++, photos.size + 2)
        step()
        val reference = Reference(folder, manifest)
        val thermalBefore = thermal?.invoke()
        val memoryBefore = memoryMb("VmRSS")
        val (loaded, loading) = measureTimedValue {
            ModelBundle.load(folder, engine, threads, precision)
        }
        return loaded.use { bundle ->
            val format = bundle.format
            val (parity, firstCalls) = measureTimedValue {
                reference.check(bundle.graphs, format.parity.tolerance)
            }
            step()
            var prediction: PredictionTime? = null
            val adaptation = photos.map { count ->
                val (profile, time) = adapt(bundle, count)
                step()
                if (prediction == null) prediction = predict(profile, bundle).also { step() }
                time
            }
            Run(
                engine = format.engine,
                precision = format.precision,
                runtimeVersion = engine.version,
                threads = threads,
                fileBytes = format.files.sumOf { it.bytes },
                loadMs = (loading + firstCalls).ms,
                adaptation = adaptation,
                prediction = checkNotNull(prediction),
                finding = if (bundle.canFind) find(bundle) else null,
                memoryBeforeMb = memoryBefore,
                peakMemoryMb = memoryMb("VmHWM"),
                thermal = thermal?.let { Thermal(checkNotNull(thermalBefore), it()) },
                parity = parity
            )
        }
    }

    private fun adapt(bundle: ModelBundle, count: Int): Pair<Profile, AdaptationTime> {
        val classes = if (count <= 50) maxOf(2, count / 5) else count / 10
        val context = (0 until count).groupBy({ "${it % classes}" }) { seed ->
            Photo { size -> generated(seed, size) }
        }
        val (profile, time) = measureTimedValue { bundle.adapt(context) }
        return profile to AdaptationTime(count, classes, time.ms, memoryMb("VmHWM"))
    }

    private fun predict(profile: Profile, bundle: ModelBundle): PredictionTime {
        val times = List(WARM_UP + TIMED) {
            val query = generated(Limits.PHOTOS + it, bundle.graphs.imageSize)
            measureTime { profile.predict(query) }.ms
        }
        return summarise(times.drop(WARM_UP))
    }

    private fun find(bundle: ModelBundle): FindingTime {
        val context = Thing.entries.associate { "$it" to Thing.TAUGHT_AT.map(it::frame) }
        val profile = bundle.adapt(context, find = true)
        val frame = Thing.CHECKS.frame(Thing.ASKED_AT)
        val finds = List(WARM_UP + TIMED) { measureTimedValue { profile.find(frame) } }
        val tracker = Tracker(profile)
        val updates = List(TRACKED) { measureTime { tracker.update(frame) }.ms }
        val times = finds.drop(WARM_UP).map { it.duration.ms }
        return FindingTime(summarise(times), updates.average(), finds.last().value.size)
    }

    public companion object {
        public val DEFAULT_PHOTOS: List<Int> = listOf(10, 50, 200)
        private const val WARM_UP = 10
        private const val TIMED = 50
        private const val TRACKED = 60
    }
}

/** The median, and the nearest-rank 90th percentile. */
internal fun summarise(times: List<Double>): PredictionTime = with(times.sorted()) {
    PredictionTime((this[(size - 1) / 2] + this[size / 2]) / 2, this[(9 * size + 9) / 10 - 1], size)
}

private fun generated(seed: Int, size: Int) = Square(size, Random(seed).nextBytes(3 * size * size))

private val Duration.ms get() = toDouble(DurationUnit.MILLISECONDS)

/** The kernel's figure, in KiB there, since the Java heap's would miss the engine. */
private fun memoryMb(field: String): Double {
    val status = File("/proc/self/status")
    val line = storageErrors("read", status) { status.readLines() }.first { it.startsWith(field) }
    return line.filter(Char::isDigit).toLong() * 1024 / 1e6
}
