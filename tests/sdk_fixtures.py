"""What Python says, for the Kotlin and Swift tests to agree with, and the check of what they write.

    python -m tests.sdk_fixtures write FIXTURES BUNDLES
    python -m tests.sdk_fixtures check FIXTURES WRITTEN

BUNDLES is a folder that `tests.bundles` filled. FIXTURES gets these.
Every path in `expected.json` is relative to it.

    bundle/, other-bundle/    the same files under two identities
    profiles/<head>.profile   the context, adapted with default settings and each head
    profiles/two-passes.profile   the same with `passes=2` and the default head
    library/, library-ppm/, edits/   see `tests.sdk_library`
    variants/                 bundles of the other adapters and precisions
    extended/                 the bundle, default profile and library, as a later release might
                              write them: see `tests.extensions`
    finding/                  see `tests.sdk_finding`
    lessons/                  see `tests.sdk_lessons`
    expected.json
        context   photos, each with its `label`, in the order given. The classes are uneven, one
                  photo is a near-copy, and one, which falls in the sample, is blank
        sample    the sample, blank photo included, as positions in the order of adaptation
        views     the default profile's `views`
        queries   photos, each with the `results` of each head, and the result of `two_passes`
        embedded  contexts that need no network, each a `name`, a `prior_spread`, its `sample` and a
                  safetensors `file`. From its `embeddings`, `classes`, `blank` (I32, 0 or 1) and
                  `rooms` (absent if none) follow `views`, `class_means`, `directions`, `radii`, and
                  the shared head's `head_weight` and `head_bias`
        damaged   each a `kind` (profile or manifest), a `file` and the `error` that Python raises
        variants  each a `bundle`, `engine` and `precision`, with the `gammas` that the context
                  gives and the first query's `distance`
        extended  each a `kind` (bundle, profile or library), a `path`, an `error` and a `feature`.
                  If `error` is null, it opens without adapting and answers as the original does.
                  Otherwise it is `UnsupportedVersion`, and the message names `feature`

A photo has a `file` (PPM, as a decoder gives it), the EXIF `orientation` that turns it upright,
`at_size` (PPM, preprocessed), and whether it is `blank`. Photos are real where the shared folder
exists, and else generated.

WRITTEN must have a `<head>.profile` for at least the default head, a `library/` of the context,
and a `benchmark.json`.
"""

import dataclasses
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import safetensors.numpy
from PIL import Image

import edge_case
from edge_case import pictures
from edge_case.benchmark.report import Report
from edge_case.runtime import heads, limits
from edge_case.runtime.adaptation import sample
from edge_case.runtime.adaptation.context import gather
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.bundles.settings import UnknownSettings
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.blank import is_blank
from edge_case.runtime.photos.photo import load_pixels
from tests import embeddings, extensions, sdk_finding, sdk_lessons, sdk_library
from tests.support import LABELS, SHARED, STORED_AS, as_another_model, grainy, rewritten


def source_photos():
    """Seven photos of each class, some of them very large, small or narrow, and some strangers."""
    if SHARED.is_dir() or os.environ.get("EDGE_CASE_REQUIRE_SHARED"):
        domains = folders.read_domains(SHARED / "data/val")
        classes = [paths[:7] for paths in list(domains["grocery"].values())[::3]]
        strangers = [next(iter(domains[name].values()))[0] for name in ("omniglot", "textures")]
        *classes, strangers = (
            [Image.open(path).convert("RGB") for path in paths] for paths in (*classes, strangers)
        )
    else:
        print("No shared folder, so the pictures are generated.", file=sys.stderr)
        classes = [list(map(Image.fromarray, some)) for some in pictures.generate(7, 256).values()]
        strangers = [Image.fromarray(pictures.stranger(256))]
    for photos, size in zip(classes, [(4032, 3024), (41, 50), (301, 700), (64, 64)], strict=True):
        photos[2], photos[6] = photos[2].resize(size), photos[6].resize(size)
    return classes, strangers


def damaged_files(bundle, profile):
    data, manifest = profile.to_bytes(), (bundle / "manifest.json").read_bytes()
    rng = np.random.default_rng(0)
    for kind, whole in (("profile", data), ("manifest", manifest)):
        for at in (0, 7, 60, len(whole) // 2, len(whole) - 2):
            yield kind, whole[:at]
        for at in (*range(8), *rng.integers(900, size=20), *rng.integers(len(whole), size=10)):
            yield kind, whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :]
    for edit in (
        lambda r, t: r.update(format_version=3),
        lambda r, t: r.update(model="f" * 64),
        lambda r, t: r.update(head="knn"),
        lambda r, t: r.update(requires=[extensions.FEATURE]),
        lambda r, t: r.update(requires=extensions.FEATURE),
        lambda r, t: r["labels"].reverse(),
        lambda r, t: r["labels"].pop(),
        lambda r, t: t.pop("head_bias"),
        lambda r, t: t.update(gammas=t["gammas"][1:]),
        lambda r, t: t.update(gammas=t["gammas"] * np.float32("nan")),
        lambda r, t: t.update(classes=t["classes"] + 1),
        lambda r, t: t.update(radii=t["radii"] * 0),
        lambda r, t: t.pop("directions"),
        lambda r, t: t.update(directions=t["directions"][1:]),
        lambda r, t: t.pop("views"),
        lambda r, t: t.update(views=t["views"][1:]),
        lambda r, t: t.update(views=t["views"].astype(np.float32)),
        # A number left out, one below -1, one far too large, a view of several classes,
        # a class with no view, and no view at all.
        lambda r, t: t.update(views=t["views"] * 2 + 1),
        lambda r, t: np.put(t["views"], t["views"].argmin(), -2),
        lambda r, t: np.put(t["views"], t["views"].argmin(), 2**31 - 1),
        lambda r, t: t["views"].fill(0),
        lambda r, t: np.putmask(t["views"], t["classes"] == t["classes"].max(), -1),
        lambda r, t: t["views"].fill(-1),
    ):
        yield "profile", rewritten(profile, edit)
    yield "manifest", manifest.replace(b'"format_version": 2', b'"format_version": 3')
    yield "manifest", manifest.replace(b"One photo", b"One  photo")
    yield "manifest", manifest.replace(b'"model.pte"', b'"../model.pte"')
    yield "manifest", manifest + b" " * limits.MANIFEST_BYTES
    yield "manifest", b"[" * 100_000


def variants(bundles, out, context, query):
    for name in ("none", "se", "film", "tri-m", "plain", "own"):
        folder = shutil.copytree(bundles / name, out / "variants" / name)
        for held in read_manifest(folder).formats:
            if held.engine != "coreml":
                profile = edge_case.load(folder, held.engine, 1, held.precision).adapt(context)
                yield held.model_dump(include={"engine", "precision"}) | {
                    "bundle": f"variants/{name}",
                    "gammas": profile.gammas.tolist(),
                    "distance": profile.predict(query).distance,
                }


def embedded(out):
    (out / "embedded").mkdir()
    for number, (name, context) in enumerate(embeddings.CONTEXTS.items()):
        fitted, file = context.fit(), f"embedded/{number}.safetensors"
        tensors = context._asdict() | fitted.boundary._asdict()
        tensors |= {
            "blank": context.blank.astype(np.int32),
            "views": fitted.views,
            "class_means": fitted.examples.means,
            "head_weight": fitted.head.weight,
            "head_bias": fitted.head.bias,
        }
        filled = {key: np.ascontiguousarray(one) for key, one in tensors.items() if one.size}
        (out / file).write_bytes(safetensors.numpy.save(filled))
        yield {
            "name": name,
            "file": file,
            "prior_spread": UnknownSettings().prior_spread,
            "sample": sample.choose(context.classes.tolist()),
        }


def extended(out, head):
    (out / "extended").mkdir()
    for kind, source, extend, options in (
        ("bundle", "bundle", extensions.extend_bundle, ["requires"]),
        ("profile", f"profiles/{head}.profile", extensions.extend_profile, ["requires"]),
        ("library", "library", extensions.extend_library, ["requires", "profile_requires"]),
    ):
        path = f"extended/{kind}"
        extend(out / source, out / path)
        yield {"kind": kind, "path": path, "error": None, "feature": None}
        for option in options:
            path, feature = f"extended/{kind}-{option}", extensions.FEATURE
            extend(out / source, out / path, **{option: [feature]})
            yield {"kind": kind, "path": path, "error": "UnsupportedVersion", "feature": feature}


def write(out, bundles):
    source = bundles / "tiny"
    bundle = edge_case.load(shutil.copytree(source, out / "bundle"), "onnx")
    as_another_model(source, out / "other-bundle")
    for name in ("photos", "damaged"):
        (out / name).mkdir()
    entries = []

    def entry(upright):
        name, orientation = f"photos/{len(entries)}", len(entries) % 8 + 1
        stored = upright.transpose(STORED_AS[orientation]) if orientation > 1 else upright
        stored.save(out / f"{name}.ppm")
        pixels = load_pixels(upright, bundle.graphs.image_size)
        Image.fromarray(pixels).save(out / f"{name}s.ppm")
        entries.append(
            {"file": f"{name}.ppm", "orientation": orientation, "at_size": f"{name}s.ppm"}
        )
        return entries[-1] | {"blank": is_blank(pixels)}

    classes, strangers = source_photos()
    shots = (5, 4, 5, 1)
    context = {label: photos[:n] for label, photos, n in zip(LABELS, classes, shots, strict=True)}
    covered = Image.new("RGB", (120, 90), (9, 6, 6))
    context[LABELS[0]].append(grainy(classes[0][1], 1))
    context[LABELS[1]].insert(1, grainy(covered, 4))
    profiles = {head: bundle.adapt(context, head=head) for head in heads.FIT}
    default, two_passes = profiles[bundle.manifest.defaults.head], bundle.adapt(context, passes=2)
    for name, profile in (profiles | {"two-passes": two_passes}).items():
        profile.save(out / f"profiles/{name}.profile")
    views = safetensors.numpy.load(default.to_bytes())["views"].tolist()
    assert views.count(-1) == 1, "one photo must be blank"
    assert len(set(views)) < len(views), "two photos must be one view"
    ordered = gather(context, bundle.graphs.image_size).photos
    sdk_library.write(out, bundle, context)

    damaged = []
    for kind, data in damaged_files(source, default):
        path = out / f"damaged/{len(damaged)}.{kind}"
        path.write_bytes(data)
        (out / "damaged/manifest.json").write_bytes(data)
        try:
            bundle.load_profile(path) if kind == "profile" else read_manifest(path.parent)
        except edge_case.EdgeCaseError as error:
            damaged.append(
                {"kind": kind, "file": f"damaged/{path.name}", "error": type(error).__name__}
            )
        else:
            raise AssertionError(f"Python accepted {path}")

    def results(photo):
        by_head = {head: dataclasses.asdict(one.predict(photo)) for head, one in profiles.items()}
        return {"results": by_head, "two_passes": dataclasses.asdict(two_passes.predict(photo))}

    queries = [photo for photos in classes for photo in photos[5:]]
    queries += [*strangers, grainy(covered, 4, seed=1)]
    expected = {
        "context": [
            entry(photo) | {"label": label} for label in context for photo in context[label]
        ],
        "sample": sample.choose([index for index, _ in ordered]),
        "views": views,
        "queries": [entry(photo) | results(photo) for photo in queries],
        "embedded": list(embedded(out)),
        "damaged": damaged,
        "extended": list(extended(out, bundle.manifest.defaults.head)),
        "variants": list(variants(bundles, out, context, queries[0])),
    }
    flags = {query["results"]["cosine"]["known"] for query in expected["queries"]}
    assert flags == {True, False}, "the queries must test both flags"
    assert views.index(-1) in expected["sample"], "the blank photo must fall in the sample"
    (out / "expected.json").write_text(json.dumps(expected, indent=1))
    sdk_finding.write(out)
    sdk_lessons.write(out, bundle)


def check(fixtures, written):
    bundle = edge_case.load(fixtures / "bundle", "onnx")
    queries = json.loads((fixtures / "expected.json").read_text())["queries"]

    def compare(theirs, ours):
        assert theirs.photo_counts == ours.photo_counts
        np.testing.assert_allclose(theirs.gammas, ours.gammas, atol=1e-3)
        for query in queries:
            a, b = (profile.predict(fixtures / query["at_size"]) for profile in (theirs, ours))
            assert (a.label, a.known) == (b.label, b.known)
            np.testing.assert_allclose(a.distance, b.distance, atol=1e-3)
            np.testing.assert_allclose(list(a.scores.values()), list(b.scores.values()), atol=1e-2)

    paths = {written / f"{bundle.manifest.defaults.head}.profile", *written.glob("*.profile")}
    for path in paths:
        compare(bundle.load_profile(path), bundle.load_profile(fixtures / "profiles" / path.name))
    sdk_library.check(fixtures, written, bundle)
    report = Report.model_validate_json((written / "benchmark.json").read_bytes())
    assert report.runs
    assert all(run.parity.passed for run in report.runs)
    print(f"Python agrees with {len(paths)} profiles, the library and the benchmark report.")


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](*map(Path, sys.argv[2:]))
