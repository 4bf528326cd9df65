"""Does Python agree with R, and if not, why not?"""

from importlib import import_module
from typing import Any

from parity.errors import InputError, ParityError, RError, RUnavailableError, RWarning

__version__ = "0.1.0"

# Loaded on first use, so that `import parity` costs neither R nor torch.
_HOMES = {
    "ReplayForest": "parity.native.replay_forest",
    "ScikitForest": "parity.native.scikit_forest",
    "TorchMLP": "parity.native.torch_mlp",
    "assert_parity": "parity.verdicts.api",
    "audit": "parity.ranking",
    "audit_partitions": "parity.ranking.partitions",
    "compare": "parity.verdicts.api",
    "stats": "parity.stats",
}

__all__ = ["InputError", "ParityError", "RError", "RUnavailableError", "RWarning", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'parity' has no attribute {name!r}")
    home = import_module(_HOMES[name])
    return home if home.__name__ == f"parity.{name}" else getattr(home, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
