"""A profile's gammas by depth, as in the CaSE paper."""

import io
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.storage import atomic

_MARK = "edge-case gamma plot"
_METADATA_KEYS = {".png": "Software", ".svg": "Title", ".pdf": "Creator"}


def plot_gammas(sites: Mapping[str, Floats], path: Path) -> None:
    """Save the figure to `path`. It replaces only an earlier plot."""
    suffix = path.suffix.lower()
    if suffix not in _METADATA_KEYS:
        raise InvalidInput(f"{path} must end in one of {', '.join(_METADATA_KEYS)}.")
    atomic.check_replaceable(path, "plot", lambda old: _MARK.encode() in old.read_bytes())
    data = io.BytesIO()
    metadata = {_METADATA_KEYS[suffix]: _MARK}
    draw_gammas(sites).savefig(data, format=suffix[1:], dpi=150, metadata=metadata)
    atomic.write_file(path, data.getvalue())


def draw_gammas(sites: Mapping[str, Floats]) -> Figure:
    """A box for each site, above every channel's gamma."""
    figure = Figure(figsize=(11, 7), layout="constrained")
    boxes, channels = figure.subplots(2, sharex=True, sharey=True)
    boxes.boxplot(list(sites.values()), positions=range(len(sites)), flierprops={"markersize": 2})
    for depth, gammas in enumerate(sites.values()):
        channels.plot(depth + np.linspace(-0.42, 0.42, len(gammas)), gammas, ".", markersize=2)
    channels.set_xticks(range(len(sites)), list(sites), rotation=45, ha="right")
    for axes, title in ((boxes, "By site"), (channels, "By channel")):
        axes.axhline(1, color="grey", linewidth=0.5)
        axes.set(title=title, ylabel="gamma")
    return figure
