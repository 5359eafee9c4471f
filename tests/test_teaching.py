"""What is known does not depend on how the photos were taken. The model is the built-in `small`."""

import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

pytestmark = pytest.mark.slow

SIDE = 224
TAUGHT, UNTAUGHT = range(8), range(8, 16)


class Camera:
    """Takes photos of numbered things. Each is an outline with a pattern, in its own colours."""

    def __init__(self, seed, ground="wall", shares=(0.6, 0.9)):
        self.rng = np.random.default_rng(seed)
        self.ground, self.shares = getattr(self, ground), shares

    def wall(self):
        patches = self.rng.normal(self.rng.uniform(100, 180, 3), 12, (6, 6, 3))
        return Image.fromarray(patches.clip(0, 255).astype(np.uint8)).resize((SIDE, SIDE))

    def cloth(self):
        threads = 20 * np.sin(np.arange(SIDE) * 0.9 + self.rng.uniform(0, math.tau, (2, 1)))
        weave = self.rng.normal(np.add.outer(*threads), 10)
        return Image.fromarray((weave[..., None] + (90, 120, 150)).clip(0, 255).astype(np.uint8))

    def photo(self, number):
        side, scene = int(SIDE * self.rng.uniform(*self.shares)), self.ground()
        view = thing(number).rotate(self.rng.uniform(-40, 40)).resize((side, side))
        corner = (SIDE - side) // 2 + self.rng.integers(-10, 11, 2)
        scene.paste(view, tuple(corner.tolist()), view)
        return np.asarray(scene)

    def photos(self, numbers, count):
        return {str(number): [self.photo(number) for _ in range(count)] for number in numbers}

    def held_still(self, photo, count):
        shaken = (np.roll(photo, self.rng.integers(-2, 3, 2), (0, 1)) for _ in range(count))
        return [self.rng.normal(frame, 1.5).clip(0, 255).astype(np.uint8) for frame in shaken]


def thing(number):
    rng = np.random.default_rng(number)
    body, ink = map(tuple, rng.integers(256, size=(2, 3)).tolist())
    picture = Image.new("RGBA", (160, 160))
    draw = ImageDraw.Draw(picture)
    draw.regular_polygon((80, 80, 78), 3 + number % 7, fill=body, outline="black", width=2)
    for x, y in rng.integers(50, 110, (2 + number, 2)).tolist():
        draw.regular_polygon((x, y, 6 + 4 * (number % 3)), 3 + number % 4, fill=ink)
    return picture


@pytest.fixture(scope="module")
def asked():
    return Camera(0).photos([*TAUGHT, *UNTAUGHT], 5)


def rates(profile, asked, numbers=TAUGHT):
    """The percentages of the photos of `numbers` that are recognised, and of untaught refused."""

    def answers(numbers):
        return [(n, profile.predict(photo).known_label) for n in numbers for photo in asked[str(n)]]

    recognised = [label == str(number) for number, label in answers(numbers)]
    return 100 * np.mean(recognised), 100 * np.mean([not label for _, label in answers(UNTAUGHT)])


def assert_no_worse(after, before):
    assert min(before) >= 20, "there must be something to lose"
    assert min(np.subtract(after, before)) >= -5


@pytest.mark.parametrize("still", [False, True], ids=["twice", "a phone held still"])
def test_copies_teach_what_one_photo_does(small, asked, still):
    camera = Camera(1)
    once = camera.photos(TAUGHT, 1)
    copies = {k: camera.held_still(one, 3) if still else [one, one] for k, [one] in once.items()}
    assert_no_worse(rates(small.adapt(copies), asked), rates(small.adapt(once), asked))


def test_burst_of_one_object_leaves_the_others_alone(small, asked):
    camera = Camera(2)
    even = camera.photos(TAUGHT, 3)
    burst = even | {"0": even["0"] + camera.held_still(even["0"][0], 30)}
    assert_no_worse(*(rates(small.adapt(one), asked, TAUGHT[1:]) for one in (burst, even)))


def test_class_of_200_photos_leaves_classes_of_2_alone(small, asked):
    camera = Camera(3)
    even = camera.photos(TAUGHT, 2)
    uneven = even | camera.photos([0], 200)
    assert_no_worse(*(rates(small.adapt(one), asked, TAUGHT[1:]) for one in (uneven, even)))


def test_untaught_things_and_empty_rooms_are_refused(small, asked):
    camera = Camera(4)
    profile = small.adapt(camera.photos(TAUGHT, 5))
    recognised, refused = rates(profile, asked)
    assert recognised >= 75
    assert refused >= 75
    assert not any(profile.predict(camera.wall()).known for _ in range(20))


def test_cloth_under_everything_does_not_make_a_thing_known(small):
    camera = Camera(5, "cloth", (0.3, 0.4))
    profile = small.adapt(camera.photos(TAUGHT, 4))
    recognised, refused = rates(profile, camera.photos([*TAUGHT, *UNTAUGHT], 4))
    assert recognised >= 75
    assert refused >= 75
    assert not profile.predict(camera.cloth()).known


def test_black_frame_teaches_nothing(small, asked):
    clean, black = Camera(6).photos(TAUGHT, 2), np.zeros((SIDE, SIDE, 3), np.uint8)
    profile = small.adapt(clean | {"0": [black, *clean["0"]]})
    assert not profile.predict(black).known
    assert_no_worse(rates(profile, asked), rates(small.adapt(clean), asked))
