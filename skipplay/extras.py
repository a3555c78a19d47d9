"""The optional extras, and how to get one that is missing."""

from importlib.util import find_spec

from skipplay.errors import SkipplayError

_MODULES = {"plot": ("matplotlib",), "mixtures": ("sklearn", "ot"), "mpd": ("mpd",)}


def require(extra: str, wanted_by: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise SkipplayError(
            f"{wanted_by} needs the {extra} extra; install '.[{extra}]' from skipplay's folder, with pip, pipx or uv"
        )
