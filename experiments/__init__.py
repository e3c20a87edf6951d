"""Published figures beside ours, sweeps, reports and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.reproduction.report import reproduce

__all__ = ["reproduce"]

# Loaded at first use, so that a command which needs no simulator does not wait for one.
_HOMES = {"reproduce": "experiments.reproduction.report"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
