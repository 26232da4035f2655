"""Importing this makes `import fasttext` give latent.fasttext, here and in child processes.

Those inherit LATENT_AS_FASTTEXT=1, at which latent.pth imports this module as Python starts.
"""

import importlib
import importlib.metadata
import os
import pathlib
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType

MODULES = {
    "fasttext": "latent.fasttext",
    "fasttext.FastText": "latent.fasttext.FastText",
    "fasttext.util": "latent.fasttext.util",
}
DISTRIBUTION = "fasttext-numpy2-wheel"  # datatrove insists that one of this name is installed.

Search = importlib.metadata.DistributionFinder.Context


class _StandIn(importlib.metadata.Distribution):
    def read_text(self, filename: str) -> str | None:
        return f"Name: {DISTRIBUTION}\nVersion: 0.9.3\n" if filename == "METADATA" else None

    def locate_file(self, path: str | os.PathLike[str]) -> pathlib.Path:
        return pathlib.Path(__file__).parent / path


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MODULES[module.__name__])

    def find_distributions(self, context: Search | None = None) -> Iterator[_StandIn]:
        """An installer searches chosen folders, and so is not misled."""
        search = context or Search()
        if (
            search.path is sys.path
            and (search.name or DISTRIBUTION).replace("_", "-") == DISTRIBUTION
        ):
            yield _StandIn()


if "fasttext" in sys.modules:
    raise ImportError("latent.as_fasttext must be imported before fasttext")
sys.meta_path.insert(0, _Finder())
os.environ["LATENT_AS_FASTTEXT"] = "1"
