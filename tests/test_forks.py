"""A child that is forked while other threads decode and predict gives the same answers."""

import os

import pytest

from tests.support import python

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

BUSY_PARENT = """
import os, signal, sys, threading, time, warnings, edge_case
from PIL import Image

warnings.simplefilter("ignore")
folder, engine, photos = sys.argv[1:]
query, limit = f"{photos}/red ball/0.png", Image.MAX_IMAGE_PIXELS
bundle = edge_case.load(folder, engine, threads=2)
profile = bundle.adapt(photos)
expected, done = profile.predict(query), threading.Event()

opened = Image.open
def slow_open(*arguments, **options):
    time.sleep(0.002)
    return opened(*arguments, **options)
Image.open = slow_open

def work():
    while not done.is_set():
        profile.predict(query)

workers = [threading.Thread(target=work) for _ in range(2)]
for worker in workers:
    worker.start()
for turn in range(6):
    time.sleep(0.013)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        assert Image.MAX_IMAGE_PIXELS == limit
        if turn == 1:
            profile = edge_case.load(folder, engine, threads=2).adapt(photos)
        if turn > 0:
            assert profile.predict(query) == expected
        del bundle, profile
        sys.exit()
    print(os.waitpid(child, 0)[1])
done.set()
"""


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["executorch", "onnx"])
def test_children_answer_and_exit(bundle_path, photo_folder, engine):
    result = python("-c", BUSY_PARENT, bundle_path, engine, photo_folder)
    assert (result.stdout.split(), result.stderr) == (["0"] * 6, "")
