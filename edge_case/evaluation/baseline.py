"""The baseline that an exported bundle is measured against."""

import copy

from edge_case.runtime.bundles.bundle import Bundle


def frozen_bundle(bundle: Bundle) -> Bundle:
    """The bundle whose default settings give the frozen backbone."""
    frozen, defaults = copy.copy(bundle), bundle.manifest.defaults.changed(strength=0)
    frozen.manifest = bundle.manifest.model_copy(update={"defaults": defaults})
    return frozen
