"""Latent's engines behind the interfaces of fastText, gensim, scikit-learn and hmmlearn."""

import importlib.util
from typing import TYPE_CHECKING

from latent._core import version as __version__
from latent._error import Error

if TYPE_CHECKING:
    from latent import fasttext as fasttext
    from latent import hmm as hmm
    from latent._gensim import LdaMulticore as LdaMulticore
    from latent._sklearn import LatentDirichletAllocation as LatentDirichletAllocation
else:

    def __getattr__(name: str) -> object:
        """Imports a part when it is first used, since only one of them needs scikit-learn."""
        if name in ("fasttext", "hmm"):
            return importlib.import_module(f"latent.{name}")
        modules = {"LdaMulticore": "latent._gensim", "LatentDirichletAllocation": "latent._sklearn"}
        if name not in modules:
            raise AttributeError(f"module 'latent' has no attribute {name!r}")
        return getattr(importlib.import_module(modules[name]), name)

    def __dir__() -> list[str]:
        """help() fetches every name, so none is listed that cannot be imported."""
        estimator = ["LatentDirichletAllocation"] if importlib.util.find_spec("sklearn") else []
        return [*__all__, "LdaMulticore", "fasttext", "hmm", *estimator]


__all__ = ["Error", "__version__"]
