"""Photos as people have them give the same pixels as a clean copy."""

import io
import re
import struct
import sys
import warnings

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageFile, PngImagePlugin

from edge_case import EdgeCaseError, InvalidInput, LimitExceeded, MissingExtra, pictures
from edge_case.runtime.photos import avif, decoding
from edge_case.runtime.photos.photo import load_frame, load_pixels
from tests.support import STORED_AS, png

SIZE = 48
pillow_heif.register_heif_opener()


@pytest.fixture(scope="module")
def clean():
    """Wider than tall by an odd number, and with no symmetry."""
    star, ball = (pictures.generate(1, 120)[label][0] for label in ("yellow star", "red ball"))
    return Image.fromarray(np.hstack([ball[:, 79:], star]))


def reloaded(image, path, *arguments, **options):
    image.save(path, *arguments, **options)
    return load_pixels(path, SIZE)


def error(a, b):
    return np.abs(a.astype(int) - b).mean()


def display_p3_profile():
    """sRGB's profile with P3's primaries, adapted to D50. The two share their tone curve."""
    data = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    primaries = {
        b"rXYZ": (0.51512, 0.24120, -0.00105),
        b"gXYZ": (0.29198, 0.69225, 0.04189),
        b"bXYZ": (0.15710, 0.06657, 0.78407),
    }
    for tag, xyz in primaries.items():
        [offset] = struct.unpack_from(">I", data, data.index(tag) + 4)
        struct.pack_into(">3i", data, offset + 8, *(round(value * 65536) for value in xyz))
    return bytes(data)


@given(st.integers(1, 150), st.integers(1, 150), st.integers(0, 99))
def test_preprocessing_is_what_the_format_page_says_to_the_bit(width, height, seed):
    photo = np.random.default_rng(seed).integers(256, size=(height, width, 3), dtype=np.uint8)
    n = min(width, height)
    square = photo[(height - n) // 2 :, (width - n) // 2 :][:n, :n].astype(np.int64)
    centres, support = (np.arange(SIZE)[:, None] + 0.5) * n / SIZE, max(n / SIZE, 1)
    weights = np.maximum(0, 1 - np.abs(np.arange(n) + 0.5 - centres) / support)
    fixed = np.floor(weights / weights.sum(1, keepdims=True) * 2**22 + 0.5).astype(np.int64)
    rows = (np.einsum("ij,yjc->yic", fixed, square) + 2**21) >> 22

    expected = (np.einsum("ij,jxc->ixc", fixed, rows) + 2**21) >> 22

    np.testing.assert_array_equal(load_pixels(photo, SIZE), expected)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "tiff", "avif", "heic"])
def test_exif_orientations(clean, tmp_path, orientation, suffix):
    stored = clean.transpose(STORED_AS[orientation]) if orientation > 1 else clean
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / f"photo.{suffix}"

    pixels = reloaded(stored, path, exif=exif.tobytes(), quality=95 if suffix != "tiff" else None)

    assert error(pixels, load_pixels(clean, SIZE)) <= (0 if suffix in ("png", "tiff") else 2.5)
    with Image.open(path) as opened:
        np.testing.assert_array_equal(load_pixels(opened, SIZE), pixels)


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("RGB", "a.jpg", {"progressive": True, "quality": 95}),
        ("CMYK", "a.jpg", {"quality": 95}),
        ("RGB", "A.JPEG", {"quality": 95}),
        ("RGB", "really-a-png.jpg", {"format": "PNG"}),
        ("RGB", "no-extension", {"format": "WEBP", "lossless": True}),
        (
            "RGB",
            "two-frames.jpg",
            {
                "format": "MPO",
                "save_all": True,
                "append_images": [Image.new("RGB", (9, 9))],
                "quality": 95,
            },
        ),
        ("RGBA", "a.png", {}),
        ("P", "a.png", {}),
        ("P", "a.gif", {}),
        ("RGB", "a.bmp", {}),
    ],
)
def test_formats_and_modes(clean, tmp_path, mode, name, options):
    image = clean.quantize() if mode == "P" else clean.convert(mode)
    saved = np.asarray(image.convert("RGB"))  # What a palette loses is not lost in reading.
    assert error(reloaded(image, tmp_path / name, **options), load_pixels(saved, SIZE)) < 2


def test_grey_of_8_and_16_bits(clean, tmp_path):
    grey = clean.convert("L")
    expected = load_pixels(grey.convert("RGB"), SIZE)
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    assert error(reloaded(grey, tmp_path / "a.jpg", quality=95), expected) < 1
    np.testing.assert_array_equal(reloaded(deep, tmp_path / "a.png"), expected)


def test_colour_of_16_bits(clean, tmp_path):
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in np.asarray(clean, int) * 257)
    (tmp_path / "a.png").write_bytes(png(*clean.size, 16, 2, rows))
    np.testing.assert_array_equal(load_pixels(tmp_path / "a.png", SIZE), load_pixels(clean, SIZE))


@pytest.mark.parametrize(
    ("mode", "color", "options", "expected"),
    [
        ("RGBA", (0, 0, 0, 0), {}, (255, 255, 255)),
        ("RGBA", (255, 0, 0, 128), {}, (255, 127, 127)),
        ("LA", (0, 51), {}, (204, 204, 204)),
        ("P", 0, {"transparency": 0}, (255, 255, 255)),
        ("RGB", (1, 2, 3), {"transparency": (1, 2, 3)}, (255, 255, 255)),
        ("I;16", 300, {"transparency": 300}, (255, 255, 255)),
    ],
)
def test_transparency_is_laid_on_white(tmp_path, mode, color, options, expected):
    assert (
        reloaded(Image.new(mode, (9, 9), color), tmp_path / "a.png", **options) == expected
    ).all()


@pytest.mark.parametrize("suffix", ["png", "jpg", "heic"])
def test_display_p3_is_converted(tmp_path, suffix):
    # sRGB's (200, 60, 40) in P3, from the standards' matrices and not from a profile.
    to_p3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
    linear = ((np.array([200, 60, 40]) / 255 + 0.055) / 1.055) ** 2.4
    p3 = np.round(255 * (1.055 * (to_p3 @ linear) ** (1 / 2.4) - 0.055)).astype(int)
    image = Image.new("RGB", (64, 64), tuple(p3))

    pixels = reloaded(
        image, tmp_path / f"a.{suffix}", icc_profile=display_p3_profile(), quality=100
    )

    assert np.abs(p3 - (200, 60, 40)).max() > 10
    assert np.abs(pixels - np.array([200, 60, 40])).max() <= 3


@pytest.mark.parametrize("mode", ["L", "CMYK"])
def test_profile_left_over_from_another_mode_is_ignored(tmp_path, mode):
    image = Image.new("RGB", (64, 64), (90, 90, 90)).convert(mode)
    pixels = reloaded(image, tmp_path / "a.jpg", icc_profile=display_p3_profile())
    assert np.abs(pixels - np.array(90)).max() <= 1


def with_code_points(image, path, primaries, transfer):
    if path.suffix == ".png":
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"cICP", bytes([primaries, transfer, 0, 1]))
        image.save(path, pnginfo=chunks)
    else:
        image.save(path, quality=100, save_nclx_profile=True, matrix_coefficients=6)
        data = bytearray(path.read_bytes())
        struct.pack_into(">2H", data, data.index(b"nclx") + 4, primaries, transfer)
        path.write_bytes(data)
    return path


@pytest.mark.parametrize("suffix", ["png", "heic", "avif"])
@pytest.mark.parametrize(
    ("primaries", "transfer", "stored"),
    # sRGB's (200, 60, 40) in sRGB, Display P3, BT.2020 and linear light.
    [(1, 13, (200, 60, 40)), (12, 13, (185, 72, 51)), (9, 1, (166, 81, 52)), (1, 8, (147, 12, 5))],
)
def test_code_points_are_converted(tmp_path, suffix, primaries, transfer, stored):
    image = Image.new("RGB", (70, 70), stored)
    path = with_code_points(image, tmp_path / f"a.{suffix}", primaries, transfer)
    pixels = load_pixels(path, SIZE)
    assert np.abs(pixels - np.array([200, 60, 40])).max() <= 6
    with Image.open(path) as opened:
        np.testing.assert_array_equal(load_pixels(opened, SIZE), pixels)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L"])
@pytest.mark.parametrize("frames", [1, 2])
def test_avif_code_points_need_no_extra(tmp_path, monkeypatch, mode, frames):
    first, *others = (Image.new(mode, (70, 70), level) for level in range(frames))
    first.save(tmp_path / "a.avif", append_images=others)
    (tmp_path / "a.avif").write_bytes(
        re.sub(rb"(?s)nclx....", b"nclx\0\x09\0\x12", (tmp_path / "a.avif").read_bytes())
    )
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    monkeypatch.setattr(decoding, "_formats", lambda: decoding._FORMATS)
    with pytest.raises(InvalidInput, match=r"HDR .HLG"):
        load_pixels(tmp_path / "a.avif", SIZE)


@pytest.mark.parametrize(
    "table",
    [
        "00000000 00000002 0001 01 81 0002 01 82",
        "01000001 00000002 00000001 01 8001 00000002 01 8002",
    ],
    ids=["short numbers", "long numbers"],
)
def test_code_points_of_an_avif_gain_map_are_not_the_photos(table):
    def box(kind, *parts):
        return struct.pack(">I4s", 8 + len(b"".join(parts)), kind) + b"".join(parts)

    shelf = box(b"ipco", box(b"colr", b"nclxgain"), box(b"colr", b"nclxmain"))
    shelf += box(b"ipma", bytes.fromhex(table))
    meta = box(b"meta", bytes(4), box(b"pitm", bytes(5), b"\2"), box(b"iprp", shelf))
    assert avif.color_box(struct.pack(">I4sQ", 1, b"mdat", 16) + meta) == b"main"


def test_greys_are_the_same_in_display_p3(tmp_path):
    greys = Image.linear_gradient("L").convert("RGB")
    frame = load_frame(with_code_points(greys, tmp_path / "a.png", 12, 13), SIZE)
    np.testing.assert_array_equal(frame, greys)


@pytest.mark.parametrize("suffix", ["png", "heic", "avif"])
@pytest.mark.parametrize(("transfer", "name"), [(16, "PQ"), (18, "HLG")])
def test_hdr_is_refused_by_name(clean, tmp_path, suffix, transfer, name):
    with pytest.raises(InvalidInput, match=f"HDR .{name}"):
        load_pixels(with_code_points(clean, tmp_path / f"a.{suffix}", 9, transfer), SIZE)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp"])
@pytest.mark.parametrize(
    "metadata",
    [
        {"icc_profile": b"short"},
        {"icc_profile": display_p3_profile()[:200]},
        {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()},
        {"exif": b"Exif\0\0junk"},
        {"exif": b"Exif\0\0II*\0"},
    ],
    ids=["no profile", "cut profile", "Lab profile", "no EXIF", "cut EXIF"],
)
def test_broken_metadata_is_ignored(clean, tmp_path, suffix, metadata):
    np.testing.assert_array_equal(
        reloaded(clean, tmp_path / f"a.{suffix}", **metadata),
        reloaded(clean, tmp_path / f"b.{suffix}"),
    )


@pytest.mark.parametrize(
    "name", ["no_end_marker.jpg", "short_icc.jpg", "empty_exif.png", "text_exif_with_tail.png"]
)
def test_files_as_tools_save_them(shared, name):
    photos = shared / "cases/photos"
    assert error(load_pixels(photos / name, SIZE), load_pixels(photos / "want.png", SIZE)) < 2


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
@given(st.integers(8, 300), st.integers(8, 300), st.integers(1, 2), st.integers(5, 40))
def test_jpeg_may_lack_its_end_marker_but_no_pixels(tmp_path, options, width, height, marker, more):
    noise = np.random.default_rng(width).integers(256, size=(height + 16, width + 16, 3))
    path = tmp_path / "a.jpg"
    expected = reloaded(Image.fromarray(noise.astype(np.uint8)), path, **options)
    data = path.read_bytes()

    path.write_bytes(data[:-marker])
    np.testing.assert_array_equal(load_pixels(path, SIZE), expected)

    path.write_bytes(data[: -more * 4])
    with pytest.raises(InvalidInput, match="cannot be read"):
        load_pixels(path, SIZE)
    assert not ImageFile.LOAD_TRUNCATED_IMAGES


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "GIF"])
def test_closed_image_is_refused_as_that(clean, tmp_path, kind):
    clean.save(tmp_path / "a", kind)
    with Image.open(tmp_path / "a") as unread:
        pass
    (closed := clean.copy()).close()
    for image in (unread, closed):
        with pytest.raises(InvalidInput, match="closed"):
            load_pixels(image, SIZE)


def test_frame_is_the_whole_photo_upright_and_stays_so(clean, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    clean.transpose(STORED_AS[6]).save(tmp_path / "a.png", exif=exif.tobytes())
    clean.resize((1600, 1200)).save(tmp_path / "large.jpg")

    frame = load_frame(tmp_path / "a.png", SIZE)

    np.testing.assert_array_equal(frame, clean)
    np.testing.assert_array_equal(load_frame(frame, SIZE), clean)
    assert load_frame(tmp_path / "large.jpg", 200).size == (400, 300)


def test_panorama_gives_its_centre(clean, tmp_path):
    panorama = Image.new("RGB", (clean.width + 30_000, clean.height))
    panorama.paste(clean, (15_000, 0))
    np.testing.assert_array_equal(reloaded(panorama, tmp_path / "a.png"), load_pixels(clean, SIZE))


def test_large_jpeg_decoded_at_reduced_scale_is_near_the_full_decode(clean, tmp_path):
    large = clean.resize((2013, 1501))
    assert error(reloaded(large, tmp_path / "a.jpg", quality=95), load_pixels(large, SIZE)) < 2


def test_callers_image_is_not_changed(clean):
    before = clean.copy()
    load_pixels(clean, SIZE)
    assert clean == before


def test_pillows_own_limit_is_left_as_it_was(tmp_path):
    limit = Image.MAX_IMAGE_PIXELS
    (tmp_path / "huge.png").write_bytes(png(60_000, 60_000, 8, 2, bytes(1000)))
    with pytest.raises(LimitExceeded):
        load_pixels(tmp_path / "huge.png", SIZE)
    assert Image.MAX_IMAGE_PIXELS == limit is not None


def test_heic_without_the_extra_names_it(clean, tmp_path, monkeypatch):
    clean.save(tmp_path / "a.heic")
    monkeypatch.setattr(decoding, "_formats", lambda: decoding._FORMATS)
    with pytest.raises(MissingExtra, match=r'a\.heic.*pip install "\.\[heic\]"'):
        load_pixels(tmp_path / "a.heic", SIZE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("share", [0, 0.02, 0.6])
def test_truncated_photo_is_named(clean, tmp_path, kind, share):
    clean.save(data := io.BytesIO(), kind)
    (tmp_path / "torn").write_bytes(data.getvalue()[: int(data.tell() * share)])
    with pytest.raises(InvalidInput, match="torn cannot be read"):
        load_pixels(tmp_path / "torn", SIZE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@given(st.integers(0, 300), st.integers(1, 255))
def test_fuzzed_photo_loads_or_is_refused(tmp_path, kind, at, flip):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "maker", 0x011A: 72.0})
    Image.fromarray(pictures.stranger(32)).save(tmp_path / "a", kind, exif=exif.tobytes())
    data = bytearray((tmp_path / "a").read_bytes())
    data[at] ^= flip
    (tmp_path / "a").write_bytes(data)
    try:
        with warnings.catch_warnings(action="ignore"):
            outcome = load_pixels(tmp_path / "a", SIZE).shape
    except EdgeCaseError as refusal:
        outcome = str(refusal)
    assert outcome == (SIZE, SIZE, 3) or str(tmp_path) in outcome
