"""Someone's own `nn.Module`: a plain embedder, or one with CaSE blocks in it."""

import numpy as np
import pytest
import timm
import torch
from torch import nn

import edge_case
from edge_case import InvalidInput, pictures
from edge_case.export import ExportRecipe, Unsplittable, export_network
from edge_case.model import CaSE, ModelConfig, own_network
from edge_case.model.model import as_batch
from edge_case.runtime.adaptation.context import gather
from edge_case.runtime.bundles.manifest import read_manifest
from edge_case.runtime.bundles.settings import Defaults
from tests import models
from tests.support import ROOT, SIZE, python, write_classes

MEAN, STD = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]


class Network(nn.Module):
    def __init__(self, forward, block=None):
        super().__init__()
        self.late, self.pool, self.run = CaSE(3), block or CaSE(3), forward

    def forward(self, x):
        return self.run(self, x)


def usual(self, x):
    return self.late(self.pool(x).sin()).mean((2, 3))


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
def test_bundle_gives_the_networks_own_embeddings(exported, engine, photos, queries):
    context = as_batch([photo for _, photo in gather(photos, SIZE).photos])
    batches = ((x / 255 - MEAN) / STD for x in (context, as_batch(list(queries.values()))))
    expected = models.adapted(models.own_network(), *batches).detach().numpy()

    profile = edge_case.load(exported("own"), engine).adapt(photos, passes=3)

    for photo, row in zip(queries.values(), expected, strict=True):
        np.testing.assert_allclose(profile.embed(photo), row / np.mean(row**2) ** 0.5, atol=1e-3)


@pytest.mark.parametrize(
    "block",
    [
        lambda: CaSE(3, standardize=False, output="linear"),
        lambda: models.AuthorsBlock(3, hidden=5),
    ],
)
def test_sites_are_in_call_order_and_a_network_fresh_from_training_is_left_alone(block):
    torch.manual_seed(0)
    network, images = models.disturbed(Network(usual, block())), torch.rand(5, 3, 32, 32)
    expected = models.adapted(network, images[:3], images)
    network.train()(images)  # Its gammas now belong to an autograd graph.
    gamma, config = network.pool.gamma, ModelConfig(backbone="own", size=32, normalize=False)

    model = own_network.model_of(network, config, ((0,) * 3, (1,) * 3))

    assert [site.name for site in model.adapter.sites] == ["pool", "late"]
    torch.testing.assert_close(model(255 * images, 3).embeddings, expected)
    assert network.training
    assert network.pool.gamma is gamma
    assert all(parameter.requires_grad for parameter in network.parameters())


class PerPhoto(models.AuthorsBlock):
    def forward(self, x):
        return x * self.gamma_generator(x.mean((2, 3)))[..., None, None] ** 2


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (nn.Conv2d(3, 3, 1), r"returns \(3, 3, 32, 32\)"),
        (Network(lambda self, x: usual(self, self.pool(x))), "calls 'pool' twice"),
        (Network(lambda self, x: self.pool(x).mean((2, 3))), "never calls 'late'"),
        (Network(lambda self, x: usual(self, x - x.mean(0))), "rest of the batch"),
        (Network(lambda self, x: usual(self, x + torch.rand(1))), "chance"),
        (Network(lambda self, x: usual(self, x.repeat(2, 1, 1, 1))), "one row for each photo"),
        (Network(lambda self, x: self.late(usual(self, x))), r"not \(B, C, H, W\)"),
        (Network(lambda self, x: self.late(self.pool(x))), r"returns \(3, 3, 32, 32\)"),
        (Network(lambda self, x: (usual(self, x),)), "returns tuple"),
        (Network(lambda self, x: usual(self, x.view(-1, 3, 50, 50))), "fails on photos of 32 px"),
        (Network(lambda self, x: usual(self, x if x.abs().sum() > 0 else -x)), "cannot trace"),
        (Network(usual, PerPhoto(3)), "'pool' does not compute CaSE"),
    ],
)
def test_network_that_cannot_be_split_is_refused_with_the_reason(network, cause, tmp_path):
    with pytest.raises(Unsplittable, match=cause):
        export_network(network, tmp_path / "b", ExportRecipe(to=("onnx",), size=32))
    assert list(tmp_path.iterdir()) == []


class CommonLayers(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Sequential(
            *(nn.Conv2d(3, 8, 4, padding="same"), nn.LeakyReLU(), nn.BatchNorm2d(8), CaSE(8)),
            *(nn.MaxPool2d(3, 2, 1), nn.AvgPool2d(3, 2, 1, count_include_pad=False)),
            *(nn.ReflectionPad2d((1, 0, 2, 0)), nn.GroupNorm(2, 8), nn.GELU()),
        )
        self.last = nn.Sequential(nn.Linear(4, 16), nn.LayerNorm(16), nn.Tanh())

    def forward(self, x):
        a, b = self.first(x).chunk(2, 1)
        pooled = a.amax((2, 3)) + b.abs().pow(3).sum((2, 3), keepdim=True).squeeze((2, 3)).sqrt()
        return nn.functional.normalize(self.last(pooled))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Using padding=")
def test_common_layers_are_checked_in_core_ml(tmp_path):
    torch.manual_seed(0)
    recipe = ExportRecipe(to=("coreml",), size=32, precision="fp32")
    [held] = export_network(models.settled(CommonLayers()), tmp_path / "b", recipe).formats
    assert max(held.parity.errors.values()) < 1e-4


@pytest.mark.slow
def test_operator_that_an_exporter_lacks_is_named(tmp_path):
    network = Network(lambda self, x: usual(self, x).digamma())
    with pytest.raises(edge_case.EdgeCaseError, match=r"coreml exporter cannot .*digamma"):
        export_network(network, tmp_path / "b", ExportRecipe(to=("coreml",), size=32))


EMBEDDERS = {
    "vit": lambda: timm.models.VisionTransformer(
        32, 8, num_classes=0, embed_dim=32, depth=1, num_heads=2, init_values=1.0
    ),
    "convnext": lambda: timm.models.ConvNeXt(
        num_classes=0, depths=(1, 0, 0, 0), dims=(16, 16, 32, 32), ls_init_value=1.0
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", EMBEDDERS)
def test_plain_embedder_is_exported_in_every_format_and_taught(name, tmp_path):
    torch.manual_seed(0)
    network, photos = models.disturbed(EMBEDDERS[name]()).eval(), pictures.generate(2, 32)
    manifest = export_network(network, tmp_path / "b", ExportRecipe(size=32))

    assert (manifest.model.adapter, len(manifest.formats)) == ("none", 3)
    photo = photos["red ball"][0]
    [expected] = network((as_batch([photo]) / 255 - MEAN) / STD).detach().numpy()
    for engine in ("executorch", "onnx"):
        library = edge_case.Library(tmp_path / engine, edge_case.load(tmp_path / "b", engine))
        for label, [first, _] in photos.items():
            library.add(label, first)
        assert library.predict(photo).label == "red ball"
        np.testing.assert_allclose(library.profile.embed(photo), expected, atol=1e-3)


@pytest.mark.slow
def test_transformer_is_written_in_int8_for_ios_18(tmp_path):
    torch.manual_seed(0)
    data = write_classes(tmp_path / "data", pictures.generate(4, 32))
    recipe = ExportRecipe(to=("coreml",), size=32, ios=18, precision="int8", data=data, episodes=2)
    [held] = export_network(EMBEDDERS["vit"](), tmp_path / "b", recipe, normalize=True).formats
    weights = sum(parameter.numel() for parameter in EMBEDDERS["vit"]().parameters())
    assert sum(file.bytes for file in held.files if "weight.bin" in file.path) < 1.7 * weights


@pytest.mark.slow
def test_data_fits_the_spread_that_decides_whether_a_lone_class_is_known(tmp_path):
    """This embedder's mean colours all lie so close that the usual spread takes in everything."""
    network = nn.Sequential(nn.AdaptiveAvgPool2d(2), nn.Flatten())
    data = write_classes(tmp_path / "data", {**pictures.generate(6, 32), "lone": [_grey(0)]})

    def distances(**options):
        recipe = ExportRecipe(to=("onnx",), size=32, episodes=2, **options)
        manifest = export_network(network, tmp_path / "b", recipe, mean=(0, 0, 0))
        profile = edge_case.load(tmp_path / "b").adapt({"grey": _grey(0)})
        return manifest.defaults, [profile.predict(_grey(red)).known for red in (10, 150)]

    (usual, before), (fitted, after) = distances(), distances(data=data)

    assert usual == Defaults(passes=1)
    assert fitted.unknown.prior_spread < 0.2
    assert (before, after) == ([True, True], [True, False])


def _grey(redness):
    noise = np.random.default_rng(0).integers(0, 100, (8, 8, 1)).repeat(4, 0).repeat(4, 1)
    return (noise + np.array([redness, 0, 0])).astype(np.uint8)


def test_case_network_is_calibrated_too(exported):
    defaults = read_manifest(exported("own")).defaults
    assert defaults.unknown != Defaults().unknown


@pytest.mark.slow
def test_single_photos_still_check_parity(tmp_path):
    data = write_classes(tmp_path / "data", pictures.generate(1, 32))
    recipe = ExportRecipe(to=("onnx",), size=32, data=data)
    manifest = export_network(Network(usual), tmp_path / "b", recipe)
    assert (manifest.defaults, manifest.formats[0].parity.photos) == (Defaults(), "data")


def test_what_is_no_module_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match=r"nn\.Module, not OrderedDict"):
        export_network(Network(usual).state_dict(), tmp_path / "b")


def test_wrong_normalisation_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="R, G and B"):
        export_network(Network(usual), tmp_path / "b", mean=(0.5,))


@pytest.mark.slow
def test_example_exports_a_network_that_adapts(photos, tmp_path):
    python(ROOT / "export/own_network.py", tmp_path / "b")
    assert edge_case.load(tmp_path / "b").adapt(photos).gammas.std() > 0
