"""Files as a later release might write them: with more in them, which they may require."""

import hashlib
import json
import shutil

from edge_case.runtime.storage import schema

FEATURE = "time-travel"
LATER = {"nested": [1, None, {"text": 'two  "words" \\'}], "ratio": 0.5}


def reseal(path, edit):
    """Edit a manifest or an index, and give it a valid checksum."""
    document = json.loads(path.read_bytes()) | {"checksum": schema.UNSEALED}
    edit(document)
    data = json.dumps(document, indent=2).encode()
    path.write_bytes(schema.seal(data, schema.without_whitespace(data, document["format_version"])))


def extend_bundle(source, target, requires=()):
    """Unknown keys at every depth, a graph, and formats for another engine and precision."""

    def edit(manifest):
        model, defaults, graphs = manifest["model"], manifest["defaults"], manifest["graphs"]
        records = [manifest, model, *model["sites"], defaults, defaults["unknown"]]
        records += [manifest["preprocessing"], manifest["reference"], *graphs.values()]
        records += [one for graph in graphs.values() for one in graph["inputs"] + graph["outputs"]]
        for held in manifest["formats"]:
            records += [held, held["parity"], *held["files"]]
            for name in ("entries", "delegation"):
                if held[name]:
                    records += held[name].values()
                    held[name] = {"later": LATER} | held[name]
        for record in records:
            record["later"] = LATER
        manifest["graphs"] = {"later": {"inputs": LATER}} | dict(reversed(graphs.items()))
        manifest["formats"][:0] = [
            {"engine": "later", "precision": "fp32", "files": LATER},
            *({"engine": held["engine"], "precision": "int2"} for held in manifest["formats"]),
        ]
        manifest["requires"] = list(requires)

    reseal(shutil.copytree(source, target) / "manifest.json", edit)
    return target


def extend_profile(source, target, requires=()):
    """Unknown keys and tensors: one that is not finite, and some of types that we never use."""
    data = source.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header, body = json.loads(data[8:start]), data[start:]
    record = json.loads(header["__metadata__"]["edge_case"])
    record |= {"checksum": schema.UNSEALED, "requires": list(requires), "later": LATER}
    header["__metadata__"] = {"edge_case": json.dumps(record), "later": "text"}
    for dtype, shape in {"F32": [2], "BF16": [2, 2], "I64": [], "U8": [8]}.items():
        span = [len(body), len(body) + 8]
        header[f"later_{dtype}"] = {"dtype": dtype, "shape": shape, "data_offsets": span}
        body += b"\xff" * 8
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    target.write_bytes(schema.seal(len(text).to_bytes(8, "little") + text + body))
    return target


def extend_library(source, target, requires=(), profile_requires=()):
    """Unknown keys in the index, its objects and their photos, and an extended profile."""
    [profile] = shutil.copytree(source, target).glob("*.profile")
    extend_profile(profile, profile, profile_requires)
    digest = hashlib.sha256(profile.read_bytes()).hexdigest()
    profile.rename(profile.with_stem(digest))

    def edit(index):
        photos = [photo for taught in index["objects"] for photo in taught["photos"]]
        for record in (index, *index["objects"], *photos):
            record["later"] = LATER
        index.update(requires=list(requires), profile=digest)

    reseal(target / "library.json", edit)
    shutil.copy(target / "library.json", target / "library.spare.json")
    return target
