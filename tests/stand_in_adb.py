"""Plays `adb` and a phone for the tests. `$PHONE` is a folder: `phone.json`, and its storage."""

import json
import os
import shlex
import shutil
import sys
import time
from pathlib import Path

FOLDER = Path(os.environ["PHONE"])
PHONE = json.loads((FOLDER / "phone.json").read_text())
RUNNER = "/edgecase.demo.BenchmarkInstrumentation"


def stored(path):
    return FOLDER / "storage" / path.lstrip("/")


def instrument(words, package):
    extras = dict(zip(words[1::3], words[2::3], strict=True))
    bundle = stored(extras["bundle"])
    files = sorted(path.relative_to(bundle).as_posix() for path in bundle.rglob("*"))
    with (FOLDER / "runs.jsonl").open("a") as log:
        app = {"package": package, "compiled": (FOLDER / f"{package}.compiled").exists()}
        print(json.dumps(extras | app | {"files": files}), file=log)
    (FOLDER / f"{package}.running").touch()
    for line in PHONE.get(extras["engine"], PHONE["output"]):
        print(line.replace("ENGINE", extras["engine"]), end="\r\n", flush=True)
    while PHONE.get("hangs"):
        time.sleep(1)
    sys.exit(PHONE.get("status", 0))


def shell(words):
    match words:
        case ["pm", "list", "packages", "--user", "0", part]:
            print(*(f"package:{name}" for name in PHONE["packages"] if part in name), sep="\n")
        case ["rm", "-rf", path]:
            shutil.rmtree(stored(path), ignore_errors=True)
        case ["chmod", "-R", _, path] if stored(path).exists():
            pass
        case ["cmd", "package", "compile", "-f", "-m", "speed", package]:
            (FOLDER / f"{package}.compiled").touch()
        case ["am", "force-stop", package]:
            (FOLDER / f"{package}.running").unlink(missing_ok=True)
        case ["am", "instrument", "-w", "-r", *extras, runner] if runner.endswith(RUNNER):
            instrument(extras, runner.removesuffix(RUNNER))
        case _:
            sys.exit(f"/system/bin/sh: cannot run {words}")


match sys.argv[1:]:
    case ["devices"]:
        print("* daemon started successfully\nList of devices attached")
        print(*(f"{serial}\t{state}" for serial, state in PHONE["devices"].items()), sep="\n")
    case ["-s", serial, *_] if PHONE["devices"].get(serial) != "device":
        sys.exit(f"adb: device '{serial}' not found")
    case ["-s", _, "push", source, target]:
        # Like adb, this copies into a target that exists.
        inside = Path(source).name if stored(target).exists() else ""
        shutil.copytree(source, stored(target) / inside)
    case ["-s", _, "shell", *words]:
        shell(shlex.split(" ".join(words)))
    case other:
        sys.exit(f"adb: unknown command {other}")
