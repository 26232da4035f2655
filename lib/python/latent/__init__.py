"""Latent's engines behind the interfaces of fastText, gensim, scikit-learn and hmmlearn."""

from latent._core import Error
from latent._core import version as __version__

__all__ = ["Error", "__version__"]
