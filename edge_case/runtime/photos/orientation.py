"""Turn a photo the way that it was held."""

from PIL import ExifTags, Image

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def upright(image: Image.Image) -> Image.Image:
    """A decoded image, turned as its EXIF says. Like viewers, this ignores EXIF that is broken."""
    # Not `exif_transpose`: it copies upright photos, and fails on odd tags as it rewrites them.
    try:
        turn = _UPRIGHT.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow's EXIF reader raises whatever the bytes lead it to.
        return image
    return image if turn is None else image.transpose(turn)
