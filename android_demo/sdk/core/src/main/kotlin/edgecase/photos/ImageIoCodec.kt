package edgecase

import java.awt.image.BufferedImage
import java.io.ByteArrayOutputStream
import java.io.IOException
import java.nio.ByteBuffer
import javax.imageio.IIOImage
import javax.imageio.ImageIO
import javax.imageio.ImageWriteParam
import javax.imageio.stream.MemoryCacheImageInputStream
import javax.imageio.stream.MemoryCacheImageOutputStream

/** The desktop JVM's codec. Its streams are in memory, so no photo lies in a temporary file. */
internal object ImageIoCodec : JpegCodec {
    override fun encode(frame: Frame, quality: Int): ByteArray {
        val image = BufferedImage(frame.width, frame.height, BufferedImage.TYPE_3BYTE_BGR)
        image.raster.setDataElements(0, 0, frame.width, frame.height, frame.rgb)
        val data = ByteArrayOutputStream()
        val writer = ImageIO.getImageWritersByFormatName("jpeg").next()
        val settings = writer.defaultWriteParam.apply {
            compressionMode = ImageWriteParam.MODE_EXPLICIT
            compressionQuality = quality / 100f
        }
        try {
            MemoryCacheImageOutputStream(data).use {
                writer.output = it
                writer.write(null, IIOImage(image, null, null), settings)
            }
        } finally {
            writer.dispose()
        }
        return data.toByteArray()
    }

    override fun decode(data: ByteArray): Pixels {
        val image = ImageIO.read(MemoryCacheImageInputStream(data.inputStream()))
            ?: throw IOException("It is not a JPEG")
        val colors = image.getRGB(0, 0, image.width, image.height, null, 0, image.width)
        val bytes = ByteBuffer.allocate(colors.size * Int.SIZE_BYTES)
        bytes.asIntBuffer().put(colors)
        return PackedPixels(bytes, image.width, image.height, ChannelOrder.ARGB)
    }
}
