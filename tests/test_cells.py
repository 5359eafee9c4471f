"""The optional graph for cells: what it gives, when it is there, and that its gate can fail."""

import numpy as np
import pytest
import safetensors.numpy
import torch
from hypothesis import given
from hypothesis import strategies as st

import edge_case
from edge_case import InvalidInput, pictures
from edge_case.benchmark.host import check_reference
from edge_case.evaluation.precision import AccuracyChange
from edge_case.export import AccuracyLoss
from edge_case.export.checks import accuracy, cell_matches
from edge_case.export.split import cell_sizes, split
from edge_case.model import ModelConfig
from edge_case.model.model import as_batch
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.bundles.signature import CellSizes
from edge_case.runtime.engines.graphs import Graphs, relative_error
from tests.models import disturbed, plain, variant
from tests.support import cli


class ChangedCells:
    """An engine whose cells are changed, and whose other graphs are not."""

    def __init__(self, engine, change):
        self.engine, self.change = engine, change

    def run(self, graph, inputs):
        outputs = self.engine.run(graph, inputs)
        return [self.change(outputs[0])] if graph == "cells" else outputs


def frame_for(graphs):
    return pictures.generate(1, graphs.frame_size, seed=7)["yellow star"][0]


@pytest.mark.parametrize(("size", "frame"), [(32, 96), (96, 128), (224, 320), (1024, 1472)])
def test_frame_size(size, frame):
    assert ModelConfig(backbone="any", size=size).frame_size == frame


@torch.no_grad()
def test_cells_owe_nothing_to_the_adapter(photos):
    model, images = variant("film"), as_batch(photos["red ball"])
    cells, embeddings = model.cells(images), model(images).embeddings
    disturbed(model.adapter)
    assert torch.equal(model.cells(images), cells)
    assert not torch.equal(model(images).embeddings, embeddings)


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@torch.no_grad()
def test_a_bundle_gives_the_models_cells_by_row_and_column(model, bundle_path, engine):
    graphs = edge_case.load(bundle_path, engine, 1).graphs
    expected = model.cells(as_batch([frame_for(graphs)]))[0].permute(1, 2, 0).numpy()

    cells = graphs.cells(frame_for(graphs))

    assert graphs.cell_sizes[:3] == (96, *expected.shape[1:])
    assert cells.shape == expected.shape
    assert relative_error(cells, expected) < 1e-3


@pytest.mark.parametrize(("engine", "started"), [("executorch", "_methods"), ("onnx", "_sessions")])
def test_the_graph_starts_only_when_it_is_run(bundle_path, photos, queries, engine, started):
    bundle = edge_case.load(bundle_path, engine, 1)
    bundle.adapt(photos).predict(queries["red ball"])
    assert "cells" not in getattr(bundle.graphs.engine, started)
    bundle.graphs.cells(frame_for(bundle.graphs))
    assert "cells" in getattr(bundle.graphs.engine, started)


@pytest.mark.parametrize("name", ["none", "tri-m"])
def test_bit_and_resnet_have_cells_in_every_format(exported, name):
    manifest = read_manifest(exported(name))
    assert CellSizes.of(manifest.graphs).channels == variant(name).backbone.map_channels
    assert ["cells.cells" in held.parity.errors for held in manifest.formats] == [True] * 3


def test_the_authors_checkpoint_has_cells(upstream_path):
    assert CellSizes.of(read_manifest(upstream_path).graphs) == (128, 4, 320, 1280)
    assert "4 x 4 cells of 320 values, from 128 px" in cli("inspect", upstream_path).stdout


@pytest.mark.parametrize("name", ["se", "own"])
def test_no_find_and_an_own_network_give_a_bundle_that_says_so(exported, name, queries):
    graphs = edge_case.load(exported(name), "onnx", 1).graphs
    assert graphs.frame_size is None
    assert not list(exported(name).rglob("cells*"))
    assert "no graph for cells" in cli("inspect", exported(name)).stdout
    with pytest.raises(InvalidInput, match=r"cannot find .* --no-find"):
        graphs.cells(queries["red ball"])


def test_reference_vectors_check_the_cells(bundle, bundle_path):
    vectors = safetensors.numpy.load_file(bundle_path / bundle.manifest.reference.path)
    frame, grid, channels, _ = bundle.graphs.cell_sizes
    assert (vectors["cells.image"].dtype, vectors["cells.image"].shape) == ("u1", (frame, frame, 3))
    assert vectors["cells.cells"].shape == (channels * grid * grid,)

    def passes(change):
        engine = ChangedCells(bundle.graphs.engine, change)
        return check_reference(engine, bundle.manifest, bundle_path, 1e-3).passed

    assert passes(np.copy)
    assert not passes(lambda cells: cells.swapaxes(2, 3))


@given(st.integers(0, 2**32), st.integers(2, 6))
def test_matches_are_measured_across_precisions_too(seed, way):
    """Swapping two classes' cells costs nothing alone, and those two classes across."""
    noise = np.random.default_rng(seed).normal(0, 0.01, (2, way, 5, way))
    full = (np.eye(way)[:, None] + noise + 10).astype(np.float32)
    swapped = full[:, [1, 0, *range(2, way)]]
    assert cell_matches.change([(full, full)]).mean == 0
    assert cell_matches.change([(full, swapped)]).mean == pytest.approx(-200 / way, abs=0.01)


def test_gate_refuses_coarse_cells_beside_exact_embeddings(photo_folder):
    model = plain()
    gate, graphs = accuracy.Gate(model, photo_folder, 2), split(model, cells=cell_sizes(model))

    def check(change):
        return gate.check("coarse", Graphs(ChangedCells(graphs, change), graphs.signatures))

    assert abs(check(np.copy).cells.mean) < 0.2
    with pytest.raises(AccuracyLoss, match=r"changes its cells' accuracy by -.* --no-find"):
        check(lambda cells: np.round(cells / cells.max()) * cells.max())


def test_inspect_reports_the_gate_on_cells(exported):
    path = exported("plain")
    assert all(AccuracyChange.read(path, held).cells for held in read_manifest(path).formats)
    assert "onnx int8: the cells' accuracy changes by" in cli("inspect", path).stdout
