package edgecase

import java.util.ServiceLoader

/**
 * The platform's JPEG codec, for a library's photos. The `android` module provides one as a
 * service. Without that, it is the desktop JVM's.
 */
public interface JpegCodec {
    /** At a [quality] from 1 to 100, and with no metadata. */
    public fun encode(frame: Frame, quality: Int): ByteArray

    /** Throws an `IOException` if [data] is no JPEG. */
    public fun decode(data: ByteArray): Pixels
}

internal val platformCodec: JpegCodec by lazy {
    ServiceLoader.load(JpegCodec::class.java, JpegCodec::class.java.classLoader).firstOrNull()
        ?: ImageIoCodec
}
