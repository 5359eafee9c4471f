"""Our checkpoints, and those of the CaSE authors."""

import re
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from edge_case import DamagedFile, EdgeCaseError, InvalidInput
from edge_case.model import Model, backbones, load_model, save_checkpoint


@pytest.fixture
def authors_weights(shared):
    return torch.load(shared / "upstream/efficientnet_b0_case.dat", weights_only=True)["backbone"]


@pytest.mark.parametrize("with_backbone", [True, False])
def test_round_trip(model, tmp_path, with_backbone):
    save_checkpoint(model, tmp_path / "model", with_backbone=with_backbone)
    loaded = load_model(tmp_path / "model")
    assert (loaded.config, loaded.identity()) == (model.config, model.identity())
    assert ((tmp_path / "model").stat().st_size < 1e6) != with_backbone


def test_backbone_from_timm_must_match_its_hash(model, tmp_path):
    other = Model(model.config, backbones.untrained(model.config.backbone))
    save_checkpoint(other, tmp_path / "model", with_backbone=False)
    with pytest.raises(DamagedFile, match="not those that"):
        load_model(tmp_path / "model")


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: data[:40], lambda data: data[:-1] + b"\x07"]
)
def test_damaged_checkpoint_is_refused(model, tmp_path, damage):
    path = tmp_path / "model"
    save_checkpoint(model, path, with_backbone=False)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(DamagedFile):
        load_model(path)


def test_checkpoint_does_not_replace_another_file(model, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InvalidInput, match="left alone"):
        save_checkpoint(model, tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


def test_unknown_model_names_the_built_in_ones():
    with pytest.raises(InvalidInput, match="base, small"):
        load_model("large")


@torch.no_grad()
def test_authors_checkpoint_gives_the_authors_outputs(shared):
    model = load_model(shared / "upstream/efficientnet_b0_case.dat")
    expected = load_file(shared / "upstream/efficientnet_b0_case_expected.safetensors")
    images = torch.cat([expected["context_images"], expected["query_images"]])
    embeddings = torch.cat([expected["context_embeddings"], expected["query_embeddings"]])

    adapted = model(images.permute(0, 3, 1, 2).float(), context=12)

    assert (model.config.adapter.reduction, model.config.adapter.min_units) == (64, 16)
    assert (adapted.gammas[0] - expected["gammas"]).abs().max() < 1e-4
    assert (adapted.embeddings - embeddings).abs().max() < 1e-4 * embeddings.abs().max()


def test_layers_numbered_as_in_the_papers_listing_load_alike(shared, authors_weights, tmp_path):
    numbered = {
        re.sub(r"gamma_lin(\d)", lambda match: str(2 * int(match[1]) - 2), key): tensor
        for key, tensor in authors_weights.items()
    }
    torch.save({"backbone": numbered}, tmp_path / "numbered.dat")
    original = load_model(shared / "upstream/efficientnet_b0_case.dat")
    assert load_model(tmp_path / "numbered.dat").identity() == original.identity()


def test_the_site_after_the_pool_is_optional(authors_weights, tmp_path):
    kept = {key: tensor for key, tensor in authors_weights.items() if "avgpool" not in key}
    torch.save({"backbone": kept}, tmp_path / "18.dat")
    assert len(load_model(tmp_path / "18.dat").backbone.sites) == 18


@pytest.mark.parametrize(
    ("dropped", "cause"),
    [("gamma", "no CaSE blocks"), ("features.8.0", "backbone"), ("features.0.3", "do not fit")],
)
def test_other_architectures_are_refused(authors_weights, tmp_path, dropped, cause):
    kept = {key: tensor for key, tensor in authors_weights.items() if dropped not in key}
    torch.save({"backbone": kept}, tmp_path / "other.dat")
    with pytest.raises(InvalidInput, match=cause):
        load_model(tmp_path / "other.dat")


def test_altered_authors_checkpoint_is_refused(shared, tmp_path):
    data = bytearray((shared / "upstream/efficientnet_b0_case.dat").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "altered.dat").write_bytes(data)
    with pytest.raises(DamagedFile, match="checksum"):
        load_model(tmp_path / "altered.dat")


def test_pickled_code_is_not_run(tmp_path):
    class TouchesAFile:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"backbone": TouchesAFile()}, tmp_path / "code.dat")
    with pytest.raises(EdgeCaseError, match="pickled code"):
        load_model(tmp_path / "code.dat")
    assert not (tmp_path / "ran").exists()
