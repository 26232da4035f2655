"""Latent's engines behind the interfaces of fastText, gensim, scikit-learn and hmmlearn."""

import importlib
from typing import TYPE_CHECKING

from latent._core import Error
from latent._core import version as __version__

if TYPE_CHECKING:
    from latent import hmm as hmm
    from latent._gensim import LdaMulticore as LdaMulticore
    from latent._sklearn import LatentDirichletAllocation as LatentDirichletAllocation
else:

    def __getattr__(name: str) -> object:
        """Imports a part when it is first used, since only one of them needs scikit-learn."""
        if name == "hmm":
            return importlib.import_module("latent.hmm")
        modules = {"LdaMulticore": "latent._gensim", "LatentDirichletAllocation": "latent._sklearn"}
        if name not in modules:
            raise AttributeError(f"module 'latent' has no attribute {name!r}")
        return getattr(importlib.import_module(modules[name]), name)


__all__ = ["Error", "__version__"]
