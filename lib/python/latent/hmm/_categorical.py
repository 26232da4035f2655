"""Models of symbols."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent import _core
from latent._arguments import RandomState
from latent.hmm._base import BaseHMM, Emission, Floats, Lengths, sizes_of


class CategoricalHMM(BaseHMM):
    """Each state emits one of `n_features` symbols. `X` is a column of their numbers."""

    __module__ = "latent.hmm"
    _TABLES: ClassVar[dict[str, str]] = BaseHMM._TABLES | {"e": "emissionprob"}
    _TYPE = "categorical"

    emissionprob_: Floats
    symbol_names_: Sequence[str] = ()

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        *,
        emissionprob_prior: ArrayLike = 1.0,
        n_features: int | None = None,
        algorithm: str = "viterbi",
        random_state: RandomState = None,
        n_iter: int | None = None,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "ste",
        init_params: str = "ste",
        implementation: str = "log",
    ) -> None:
        super().__init__(
            n_components,
            startprob_prior,
            transmat_prior,
            algorithm,
            random_state,
            n_iter,
            tol,
            verbose,
            params,
            init_params,
            implementation,
        )
        self.emissionprob_prior = emissionprob_prior
        self.n_features = n_features

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        symbols = self.n_features or np.atleast_2d(getattr(self, "emissionprob_", [])).shape[1]
        return super()._shapes() | {"e": (self.n_components, symbols)}

    def _check_and_set_n_features(self, X: ArrayLike) -> None:
        highest = int(symbols_of(X).max())
        if self.n_features is None:
            self.n_features = highest + 1 if "e" in self._drawn() else self._shapes()["e"][1]

    def _sequences(self, X: ArrayLike, lengths: Lengths) -> _core.Numbered:
        symbols = symbols_of(X)
        if np.shape(X)[0] != symbols.size:
            raise ValueError("X must be one column of symbols; lengths divides it into sequences")
        sizes = sizes_of(lengths, symbols.size)
        return _core.Numbered(symbols.astype(np.uint32, copy=False), sizes)

    def _emission(self, tables: dict[str, Floats]) -> Emission:
        return Emission(tables["e"], list(self.symbol_names_))

    def _adopt_emission(self, emission: Emission) -> dict[str, Floats]:
        self.symbol_names_, self.n_features = emission.names, emission.means.shape[1]
        return {"e": emission.means}

    def _set_priors(self, options: _core.HmmOptions) -> None:
        options.set_pseudocounts(*map(self._pseudocounts, "ste"))


def symbols_of(X: ArrayLike) -> NDArray[Any]:
    symbols = np.asarray(X)
    if symbols.ndim != 2 or symbols.size == 0:
        raise ValueError(f"X must have the shape (n_samples, 1), not {symbols.shape}")
    if symbols.dtype.kind not in "iu" or symbols.min() < 0 or symbols.max() >= 2**32:
        raise ValueError("symbols must be integers, from 0")
    return symbols.ravel()
