"""`edge-case inspect`"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

import edge_case
from edge_case.cli import options, terminal
from edge_case.cli.sheet import save_sheet
from edge_case.cli.taught import naming_the_remedy, open_library, profile_of
from edge_case.evaluation.precision import AccuracyChange
from edge_case.runtime.bundles.format import Format, present_in
from edge_case.runtime.bundles.manifest import Manifest, read_manifest
from edge_case.runtime.bundles.signature import CellSizes, Sizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import folders
from edge_case.runtime.profiles import profile_file
from edge_case.runtime.profiles.profile_file import ProfileData

_QUANTILES = {"min": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "max": 1}


def inspect(
    bundle: options.BundleFolder,
    taught: Annotated[
        Path | None,
        Argument(metavar="[PROFILE_OR_LIBRARY]", help="A profile's file, or a library's folder."),
    ] = None,
    plot: Annotated[
        Path | None, Option(help="Plot the profile's gammas by depth to a .png, .svg or .pdf.")
    ] = None,
    sheet: Annotated[
        Path | None, Option(help="Draw the library's photos, with their boxes, to a .png.")
    ] = None,
    engine: options.Engine = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a bundle's files and describe it, and a profile or a library.

    An engine is loaded only for a library.
    """
    manifest = read_manifest(bundle)
    present = present_in(bundle, manifest.formats)
    for held in present:
        for file in held.files:
            file.verify(bundle)
    for file in manifest.needed_files:
        file.verify(bundle)
    if manifest.reference.is_in(bundle):
        manifest.reference.verify(bundle)
    data: ProfileData | None
    if taught is not None and folders.is_folder(taught):
        data = _library_data(edge_case.load(bundle, engine), taught, sheet)
    else:
        data = None if taught is None else profile_file.read(taught, manifest)
        if sheet is not None:
            raise InvalidInput("--sheet draws photos, so it needs a library. A profile has none.")
    if plot is not None:
        if data is None:
            raise InvalidInput("--plot shows a profile's gammas, so it needs a profile or library.")
        options.require_extra("Plotting", "plot")
        from edge_case.cli.plots import plot_gammas

        plot_gammas(_by_site(manifest, data.gammas), plot)
    summary = None if data is None else _summary(manifest, data)
    if as_json:
        terminal.print_json(
            {
                "bundle": manifest.model_dump(mode="json"),
                "left_out": _left_out(manifest, bundle),
                "profile": summary,
            }
        )
        return
    print_bundle(manifest, bundle)
    if summary is not None:
        _print_profile(summary)


def _library_data(bundle: edge_case.Bundle, folder: Path, sheet: Path | None) -> ProfileData:
    with terminal.progress_bar() as progress, naming_the_remedy():
        library = open_library(bundle, folder, progress)
        profile = profile_of(library, folder)
        if sheet is not None:
            save_sheet(library, sheet)
    return profile.data


def print_bundle(manifest: Manifest, folder: Path) -> None:
    """The model, and how each format in `folder` was checked."""
    formats = present_in(folder, manifest.formats)
    model, defaults = manifest.model, manifest.defaults
    _, gammas, means, embedding = Sizes.of(manifest.graphs)
    terminal.print_table(
        (),
        [
            ("Model", f"{model.adapter} on {model.backbone}, {manifest.preprocessing.size} px"),
            ("Identity", model.identity),
            (
                "Vectors",
                f"gammas {gammas:,}, site means {means:,}, embedding {embedding:,}",
            ),
            ("Finding", _cells(CellSizes.of(manifest.graphs))),
            (
                "Defaults",
                f"{defaults.head}, strength {defaults.strength:g}",
            ),
        ],
    )
    terminal.print_line()
    terminal.print_table(
        ("Format", "Size", "Largest error", "Tolerance", "Same labels", "Checked with"),
        (
            (
                f"{held.engine} {held.precision}",
                f"{sum(file.bytes for file in held.files) / 1e6:.1f} MB",
                f"{max(held.parity.errors.values()):.1e}",
                f"{held.parity.tolerance:g}",
                f"{held.parity.labels_equal} of {held.parity.labels_compared}",
                held.parity.checked_with,
            )
            for held in formats
        ),
    )
    notes = [note for held in formats for note in _notes(held, folder)]
    if left_out := _left_out(manifest, folder):
        notes.append(f"Left out of this copy: {', '.join(left_out)}.")
    if notes:
        terminal.print_line()
    for note in dict.fromkeys(notes):
        terminal.print_line(note)


def _cells(sizes: CellSizes | None) -> str:
    if sizes is None:
        return "no: the bundle has no graph for cells"
    return f"{sizes.grid} x {sizes.grid} cells of {sizes.channels:,} values, from {sizes.frame} px"


def _left_out(manifest: Manifest, folder: Path) -> list[str]:
    present = present_in(folder, manifest.formats)
    names = [f"{held.engine} {held.precision}" for held in manifest.formats if held not in present]
    return names if manifest.reference.is_in(folder) else [*names, manifest.reference.path]


def _notes(held: Format, folder: Path) -> list[str]:
    name, notes = f"{held.engine} {held.precision}", []
    for graph, delegation in (held.delegation or {}).items():
        left_out = ", ".join(f"{count} x {name}" for name, count in delegation.left_out.items())
        notes.append(
            f"{held.precision} {graph}: XNNPACK calls: {delegation.calls}, "
            f"left out: {left_out or 'nothing'}"
        )
    if change := AccuracyChange.read(folder, held):
        notes.append(
            f"{name}: few-shot accuracy changes by {change.alone:+} points over {change.episodes} "
            f"episodes; {change.taught_at_fp32:+} if taught at fp32, and "
            f"{change.asked_at_fp32:+} if asked at fp32."
        )
        if change.cells is not None:
            notes.append(f"{name}: the cells' accuracy changes by {change.cells:+} points.")
    elif held.precision != "fp32":
        notes.append(f"{name}: accuracy was not measured. --precision with --data measures it.")
    if held.parity.checked_with == "interpreter":
        notes.append(
            "Core ML itself did not run, as that needs macOS. The saved package's operations ran "
            "in an interpreter that rounds as they do."
        )
    return notes


def _by_site(manifest: Manifest, gammas: Floats) -> dict[str, Floats]:
    sites = manifest.model.sites
    spans = np.split(gammas, np.cumsum([site.channels for site in sites]))
    return {site.name: span for site, span in zip(sites, spans, strict=False)}


def _summary(manifest: Manifest, data: ProfileData) -> dict[str, Any]:
    classifier = data.classifier
    counts, radii = classifier.examples.counts.tolist(), classifier.boundary.radii.tolist()
    return {
        "head": classifier.head_name,
        "passes": data.passes,
        "strength": data.strength,
        "can_find": data.knowledge is not None,
        "classes": [
            {"label": label, "photos": count, "radius": radius}
            for label, count, radius in zip(classifier.labels, counts, radii, strict=True)
        ],
        "gammas": {
            site: {name: float(np.quantile(gammas, at)) for name, at in _QUANTILES.items()}
            for site, gammas in _by_site(manifest, data.gammas).items()
        },
    }


def _print_profile(summary: dict[str, Any]) -> None:
    terminal.print_line()
    source = terminal.passes(summary["passes"])
    finds = "can find" if summary["can_find"] else "cannot find"
    terminal.print_line(
        f"Profile: {summary['head']}, {source}, strength {summary['strength']:g}, {finds}"
    )
    terminal.print_line()
    terminal.print_table(
        ("No.", "Label", "Photos", "Radius"),
        (
            (number, row["label"], row["photos"], f"{row['radius']:.2f}")
            for number, row in enumerate(summary["classes"], start=1)
        ),
    )
    terminal.print_line()
    terminal.print_table(
        ("Gammas at", *_QUANTILES),
        (
            (site, *(f"{value:.2f}" for value in quantiles.values()))
            for site, quantiles in summary["gammas"].items()
        ),
    )
