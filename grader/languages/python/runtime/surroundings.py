"""What a student's code finds around it: its import path, its builtins and its random numbers."""

from __future__ import annotations

import os
import site
import sys

SEED = 0


def enter(folder: str = "") -> list[str]:
    """Makes the student's modules and the assignment's packages importable, and ours no longer.

    Returns the folders of the packages.
    """
    given = os.environ.pop("GRADER_PACKAGES", "").split(os.pathsep)
    packages = [os.path.abspath(path) for path in given if path]
    sys.path[0] = os.path.abspath(folder)
    sys.path += packages
    for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
        del sys.modules[name]
    site.setquit()
    site.sethelper()
    return packages


def read_source(name: str) -> str:
    """Sources are UTF-8 by now, whatever a `coding` comment says."""
    with open(name, encoding="utf-8") as file:
        return file.read()


def fix_seeds() -> None:
    """Makes random numbers repeat, even from a generator that asks for a fresh seed."""
    import random

    original = random.Random.seed

    def seed(self: random.Random, a: int | None = None, version: int = 2) -> None:
        original(self, SEED if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    random.seed = seed.__get__(random._inst)
    reseed()


def reseed() -> None:
    for name in ("random", "numpy.random"):
        if name in sys.modules and hasattr(sys.modules[name], "seed"):
            sys.modules[name].seed(SEED)


def import_ahead(modules: list[str]) -> None:
    """Imports libraries that the student's code will, so that they are seeded and loaded once."""
    # numpy would load its generator only on first use, too late to be seeded.
    for name in [*modules, *(f"{name}.random" for name in modules if name == "numpy")]:
        try:
            __import__(name)
        except Exception:  # The student's own import will say what is wrong.
            continue
    if "random" in sys.modules:
        fix_seeds()
