"""The adapters, by name."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from edge_case.model.adapters.base import Adapted, Adapter, Pool
from edge_case.model.adapters.case import Case
from edge_case.model.adapters.film import FilmGenerator
from edge_case.model.adapters.none import NoAdapter
from edge_case.model.adapters.se import SqueezeExcite
from edge_case.model.adapters.tri_m import TriM
from edge_case.model.backbones import Site
from edge_case.model.config import AdapterConfig
from edge_case.runtime.errors import InvalidInput

__all__ = ["ADAPTERS", "Adapted", "Adapter", "Pool", "build", "named"]

ADAPTERS: dict[str, type[Adapter]] = {
    "case": Case,
    "se": SqueezeExcite,
    "film": FilmGenerator,
    "tri-m": TriM,
    "none": NoAdapter,
}


def named(name: str) -> type[Adapter]:
    """The adapter called `name`."""
    if name not in ADAPTERS:
        raise InvalidInput(f"There is no adapter '{name}'. Choose from: {', '.join(ADAPTERS)}.")
    return ADAPTERS[name]


def build(config: AdapterConfig, sites: Sequence[Site]) -> Adapter:
    """A new adapter for a backbone with these `sites`."""
    kind = named(config.name)
    if foreign := set(config.model_dump(exclude_defaults=True)) - {"name", *kind.options}:
        raise InvalidInput(
            f"The adapter '{config.name}' has no option '{min(foreign)}'. "
            f"It has: {', '.join(kind.options) or 'none'}."
        )
    names = [site.name for site in sites]
    for pattern in config.skip:
        if not any(fnmatchcase(name, pattern) for name in names):
            raise InvalidInput(f"skip has '{pattern}', which is none of: {', '.join(names)}.")
    kept = [site for site in sites if not any(fnmatchcase(site.name, p) for p in config.skip)]
    if not kept:
        raise InvalidInput("skip leaves no site. For the backbone alone, use the adapter 'none'.")
    return kind(kept, config)
