"""A clip gives a few sharp, different, upright views, and photos are all kept."""

import importlib.util
import weakref

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageFilter, ImageSequence

from edge_case import AdviceCode, InvalidInput, Library, MissingExtra, Region
from edge_case.runtime.photos.choice import MOST_KEPT, Choice
from edge_case.runtime.photos.video import video_frames
from tests.sdk_lessons import kept as chosen
from tests.support import snapshot


def view(number):
    blocks = np.random.default_rng(number).integers(256, size=(6, 8, 3), dtype=np.uint8)
    return Image.fromarray(blocks.repeat(8, 0).repeat(8, 1))


def blurred(number):
    return view(number).filter(ImageFilter.GaussianBlur(3))


def write_video(path, frames, degrees=0, hflip=False):
    with av.open(path, "w", format="mov") as container:
        stream = container.add_stream("png", 30, width=64, height=48, pix_fmt="rgb24")
        stream.set_display_rotation(degrees, hflip=hflip)
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())
    return path


@pytest.fixture
def empty(folder, bundle):
    return Library(folder, bundle)


def test_the_views_span_a_long_clip_in_bounded_memory():
    choice, frames = Choice(), []
    for number in range(700):
        choice.offer(frame := view(number))
        frames.append(weakref.ref(frame))
        assert sum(one() is not None for one in frames) <= 2 * MOST_KEPT
    numbers = [one.number for one in choice.chosen()]
    assert len(numbers) == MOST_KEPT
    assert np.diff([0, *numbers, 700]).max() < 140


def test_a_long_pause_crowds_out_no_view():
    assert chosen([view(0)] * 280 + [view(n) for n in range(1, 11)]) == [0, *range(280, 290)]


@given(st.lists(st.tuples(st.integers(0, 60), st.sampled_from("sssbd")), min_size=1, max_size=90))
def test_no_view_is_kept_twice_nor_a_dark_one_beside_others(clip):
    make = {"s": view, "b": blurred, "d": lambda _: Image.new("RGB", (64, 48))}
    kept = [clip[number] for number in chosen(make[kind](seed) for seed, kind in clip)]
    assert 1 <= len(kept) == len(set(kept)) <= MOST_KEPT
    assert any(kind == "d" for _, kind in kept) == all(kind == "d" for _, kind in clip)


def test_blurred_frames_are_passed_over():
    assert chosen(blurred(n) if n % 3 else view(n) for n in range(30)) == [*range(0, 30, 3)]


@pytest.mark.parametrize("hflip", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, -90])
def test_a_video_is_turned_as_its_metadata_says(empty, tmp_path, degrees, hflip):
    empty.add("thing", write_video(tmp_path / "clip", [view(0)], degrees, hflip))
    shown = np.rot90(np.asarray(view(0)), degrees // 90)[:, :: -1 if hflip else 1]
    assert np.abs(np.subtract(empty.photos("thing")[0], shown, dtype=int)).mean() < 15


def test_each_kind_of_clip_is_thinned(empty, tmp_path):
    frames = [view(number) for number in range(25)]
    frames[0].save(gif := tmp_path / "a.gif", save_all=True, append_images=frames[1:])
    (tmp_path / "videos").mkdir()
    video, buffer = write_video(tmp_path / "videos/a.mov", frames), np.zeros((48, 64, 3), np.uint8)

    def camera():
        for frame in frames:
            buffer[:] = frame
            yield Region(buffer, (0, 0, 0.5, 1))

    opened = Image.open(gif)
    clips = [
        str(video),
        [video],
        video.parent,
        gif,
        opened,
        camera(),
        ImageSequence.Iterator(opened),
    ]
    with empty.edit():
        lessons = [empty.add(str(number), clip) for number, clip in enumerate(clips)]
    assert {(lesson.seen, lesson.kept) for lesson in lessons} == {(25, MOST_KEPT)}
    assert empty.photos("5") == empty.photos("0")
    assert set(empty.boxes("5")) == {(0, 0, 0.5, 1)}


def test_photos_are_all_kept(empty, tmp_path):
    frames, photos = [view(0)] * 21, tmp_path / "photos"
    photos.mkdir()
    for number, frame in enumerate(frames):
        frame.save(photos / f"{number}.png")
    paths = list(photos.iterdir())
    write_video(photos / "live.mov", frames)
    with empty.edit():
        for some in (frames, np.array(frames), photos, iter(paths), map(Image.open, paths)):
            lesson = empty.add("thing", some)
            assert (lesson.seen, lesson.kept) == (21, 21)
        assert empty.add("thing", iter(frames[:20])).kept == 20


def test_a_still_clip_is_one_view(empty):
    lesson = empty.add("thing", iter([view(0)] * 30))
    assert (lesson.seen, lesson.kept) == (30, 1)
    assert AdviceCode.SAME_VIEW in [advice.code for advice in lesson.advice]


def test_a_video_that_cannot_be_read_changes_nothing(empty, folder, tmp_path, monkeypatch):
    before, path = snapshot(folder), write_video(tmp_path / "a.mov", [view(0), view(1)])
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InvalidInput, match=r"a\.mov"):
        empty.add("thing", path)
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    with pytest.raises(MissingExtra, match="'video' extra"):
        empty.add("thing", path)
    assert snapshot(folder) == before


def test_one_frame_of_an_animation_is_a_photo(empty, tmp_path):
    view(0).save(gif := tmp_path / "a.gif", save_all=True, append_images=[view(1), view(2)])
    with Image.open(gif) as turned, Image.open(gif) as closed:
        turned.seek(1)
        closed.load()
        assert empty.add("thing", turned).seen == 1
    assert empty.add("thing", closed).seen == 1


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored"),
    # sRGB's (200, 60, 40) in BT.709, in Display P3, and in HLG and PQ with white at 203 nits.
    [
        (1, 1, (200, 60, 40)),
        (12, 13, (185, 72, 51)),
        pytest.param(9, 18, (155, 73, 46), marks=pytest.mark.slow),
        pytest.param(9, 16, (123, 87, 68), marks=pytest.mark.slow),
    ],
)
def test_video_colours_become_srgb(tmp_path, primaries, transfer, stored):
    with av.open(tmp_path / "a.mkv", "w") as container:
        stream = container.add_stream("ffv1", 30, width=64, height=48, pix_fmt="yuv420p10le")
        stream.codec_context.color_primaries, stream.codec_context.color_trc = primaries, transfer
        stream.set_display_rotation(90)
        for _ in range(2):
            frame = av.VideoFrame.from_image(Image.new("RGB", (64, 48), stored))
            container.mux(stream.encode(frame))
        container.mux(stream.encode())

    frames = np.stack(list(video_frames(tmp_path / "a.mkv")))

    assert frames.shape == (2, 64, 48, 3)
    assert np.abs(frames - np.array([200, 60, 40])).max() <= 10
