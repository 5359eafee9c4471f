"""Our checkpoints, and those of the CaSE authors."""

import re
from pathlib import Path

import pytest
import torch
import torchvision
from safetensors.torch import load_file
from torch.nn import functional

from edge_case import DamagedFile, EdgeCaseError, InvalidInput
from edge_case.model import Model, backbones, load_model, save_checkpoint
from tests.models import AuthorsBlock, adapted, settled
from tests.support import rewritten

pytestmark = pytest.mark.slow


@pytest.fixture
def authors_weights(shared):
    return torch.load(shared / "upstream/efficientnet_b0_case.dat", weights_only=True)["backbone"]


@pytest.mark.parametrize("with_backbone", [True, False])
def test_round_trip(model, tmp_path, with_backbone):
    save_checkpoint(model, tmp_path / "model", with_backbone=with_backbone)
    loaded = load_model(tmp_path / "model")
    assert (loaded.config, loaded.identity()) == (model.config, model.identity())
    assert ((tmp_path / "model").stat().st_size < 1e6) != with_backbone
    torch.testing.assert_close(loaded.background, model.background, rtol=0, atol=0)


def test_retired_constants_are_passed_over_and_no_others(model, tmp_path):
    def with_constants(**constants):
        save_checkpoint(model, path := tmp_path / "model")
        unknown = {"prior_spread": 0.3, **constants}
        path.write_bytes(
            rewritten(
                path.read_bytes(), lambda r, _: r["config"]["defaults"].update(unknown=unknown)
            )
        )
        return load_model(path)

    loaded = with_constants(prior_weight=2.0, pooled_weight=8.0, margin=0.5, offset=0.02)
    assert loaded.config.defaults.unknown.model_dump() == {"prior_spread": 0.3}
    assert loaded.identity() == model.identity()
    with pytest.raises(DamagedFile, match="slack"):
        with_constants(slack=1)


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
    with pytest.raises(InvalidInput, match="base, lite, small"):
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


def authors_resnet18():
    network = torchvision.models.resnet18()
    for block in [block for n in range(1, 5) for block in network.get_submodule(f"layer{n}")]:
        block.adapter1, block.adapter2 = (AuthorsBlock(block.bn1.num_features) for _ in range(2))
        block.conv2.register_forward_pre_hook(lambda _, x, after=block.adapter1: after(*x))
        block.register_forward_hook(lambda _, __, x, after=block.adapter2: after(x))
    network.adapter_last, network.fc = AuthorsBlock(512), torch.nn.Identity()
    network.avgpool.register_forward_hook(lambda _, __, x: network.adapter_last(x))
    state = settled(network).state_dict()
    return state, lambda x: adapted(network, x, x), (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def authors_bit(shapes):
    """BiT's forward, written straight from the authors' keys."""
    state = {key: 0.1 * torch.randn(shape) + ("gn" in key) for key, shape in shapes.items()}

    def conv(x, name, stride=1):
        weight = state[f"{name}.weight"]
        weight = functional.layer_norm(weight, weight.shape[1:], eps=1e-10)
        return functional.conv2d(x, weight, None, stride, weight.shape[-1] // 2)

    def norm(x, name):
        return functional.group_norm(x, 32, state[f"{name}.weight"], state[f"{name}.bias"]).relu()

    def case(x, name):
        block = AuthorsBlock(x.shape[1], max(16, x.shape[1] // 64))
        block.load_state_dict({key: state[f"{name}.{key}"] for key in block.state_dict()})
        return block(x)

    def forward(x):
        x = functional.max_pool2d(functional.pad(conv(x, "root.conv", 2), [1] * 4), 3, 2)
        for unit in dict.fromkeys(key[:18] for key in state if key.startswith("body")):
            first = unit.endswith("01")
            stride, y = 2 if first and "block1" not in unit else 1, norm(x, f"{unit}.gn1")
            shortcut = conv(y, f"{unit}.downsample", stride) if first else x
            y = case(norm(conv(y, f"{unit}.conv1"), f"{unit}.gn2"), f"{unit}.adapter2")
            y = case(norm(conv(y, f"{unit}.conv2", stride), f"{unit}.gn3"), f"{unit}.adapter3")
            x = conv(y, f"{unit}.conv3") + shortcut
        return case(norm(x, "head.gn"), "head.adapter").mean((2, 3))

    return state, forward, (0.5,) * 3, (0.5,) * 3


@pytest.mark.parametrize("name", ["resnet18", "bit_r50x1"])
@torch.no_grad()
def test_authors_other_backbones_load_from_their_keys(shared, name, tmp_path):
    torch.manual_seed(0)
    rows = (shared / f"upstream/{name}_case_keys.tsv").read_text().splitlines()[1:]
    shapes = {row.split()[0]: [*map(int, re.findall(r"\d+", row.split("\t")[1]))] for row in rows}
    state, forward, *normalization = (
        authors_resnet18() if name == "resnet18" else authors_bit(shapes)
    )
    torch.save({"backbone": {key: state[key] for key in shapes}}, tmp_path / "theirs.dat")
    images, (mean, std) = torch.rand(3, 3, 64, 64), torch.tensor(normalization)[..., None, None]

    ours = load_model(tmp_path / "theirs.dat")(255 * images).embeddings

    expected = forward((images - mean) / std)
    assert (ours - expected).abs().max() < 1e-3 * expected.abs().max()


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
