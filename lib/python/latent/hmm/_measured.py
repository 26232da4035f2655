"""Models of measurements. `X` has a row for each step, in which NaN is a missing value."""

import logging
from collections.abc import Sequence
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from latent import _core
from latent._arguments import RandomState
from latent._files import FileName, existing
from latent.hmm._base import BaseHMM, Emission, Floats, Lengths, sizes_of

Gaussian = TypeVar("Gaussian", bound="GaussianHMM")
LOG = logging.getLogger("latent.hmm")
NOTHING = np.empty(0)


class MeasuredHMM(BaseHMM):
    _MEANS: ClassVar[str]
    """The letter of the table that has a mean for each state and column."""

    column_names_: Sequence[str] = ()
    """Those of the DataFrame that was fitted, or of a loaded model. A DataFrame must have them."""

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        means = np.atleast_2d(getattr(self, f"{self._TABLES[self._MEANS]}_", []))
        columns = getattr(self, "n_features", None) or means.shape[1]
        return super()._shapes() | {self._MEANS: (self.n_components, columns)}

    def _check_and_set_n_features(self, X: ArrayLike) -> None:
        if self._MEANS in self._drawn():
            self.column_names_ = names_of(X)
        self.n_features = rows_of(X).shape[1]
        self._warn_before_training(X, self._drawn())

    def _warn_before_training(self, X: ArrayLike, drawn: str) -> None:
        given = [f"{self._TABLES[part]}_" for part in drawn if self._has(part)]
        if given and not self._monitor.iter:
            LOG.warning("%s will be overwritten; see init_params", ", ".join(given))
        if np.size(X) < (parameters := self._free_parameters()):
            LOG.warning(
                "%d values give %d parameters a degenerate solution", np.size(X), parameters
            )

    def _sequences(self, X: ArrayLike, lengths: Lengths) -> _core.Measured:
        if (names := names_of(X)) and self.column_names_ and names != list(self.column_names_):
            raise ValueError(f"X has the columns {names}, and the model {list(self.column_names_)}")
        rows = rows_of(X)
        return _core.Measured(rows, sizes_of(lengths, len(rows)))

    def _adopt_emission(self, emission: Emission) -> dict[str, Floats]:
        self.column_names_, self.n_features = emission.names, emission.means.shape[1]
        return {self._MEANS: emission.means}

    def _set_priors(self, options: _core.HmmOptions) -> None:
        options.set_pseudocounts(self._pseudocounts("s"), self._pseudocounts("t"), NOTHING)

    def _like_means(self, values: ArrayLike) -> Floats:
        return spread(values, self._shapes()[self._MEANS])


class GaussianHMM(MeasuredHMM):
    """Each state emits a normal vector. `min_covar` is unused: it only shapes hmmlearn's start."""

    __module__ = "latent.hmm"
    _TABLES: ClassVar[dict[str, str]] = BaseHMM._TABLES | {"m": "means", "c": "covars"}
    _TYPE = "gaussian"
    _MEANS = "m"

    means_: Floats
    _covars_: Floats

    def __init__(
        self,
        n_components: int = 1,
        covariance_type: str = "diag",
        min_covar: float = 1e-3,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        means_prior: ArrayLike = 0,
        means_weight: ArrayLike = 0,
        covars_prior: ArrayLike = 0,
        covars_weight: float = 1,
        algorithm: str = "viterbi",
        random_state: RandomState = None,
        n_iter: int | None = None,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "stmc",
        init_params: str = "stmc",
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
        self.covariance_type = covariance_type
        self.min_covar = min_covar
        self.means_prior = means_prior
        self.means_weight = means_weight
        self.covars_prior = covars_prior
        self.covars_weight = covars_weight

    @property
    def covars_(self) -> Floats:
        """A matrix for each state. It is assigned in the shape of `covariance_type`."""
        variances = self._table("c") if self._has("c") else self._covars_
        return variances if self._is_full() else variances[..., None] * np.eye(variances.shape[1])

    @covars_.setter
    def covars_(self, covars: ArrayLike) -> None:
        self._covars_ = np.array(covars, np.float64)

    @classmethod
    def load(cls: type[Gaussian], path: FileName) -> Gaussian:
        """Reads a Gaussian model of hmm-viterbi. `fit` goes on from it."""
        model = _core.Hmm.load(existing(path))
        loaded = cls(covariance_type="full" if model.tables()[5] else "diag", init_params="")
        loaded._adopt(model, "stmc")
        return loaded

    def _is_full(self) -> bool:
        if self.covariance_type not in ("spherical", "diag", "full", "tied"):
            raise ValueError("covariance_type must be 'spherical', 'diag', 'full' or 'tied'")
        return self.covariance_type in ("full", "tied")

    def _has(self, letter: str) -> bool:
        return hasattr(self, "_covars_") if letter == "c" else super()._has(letter)

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        shapes = super()._shapes()
        states, columns = shapes["m"]
        return shapes | {"c": (states, columns, columns) if self._is_full() else (states, columns)}

    def _free_parameters(self) -> int:
        states, columns = self._shapes()["m"]
        triangle = columns * (columns + 1) // 2
        of_type = {"spherical": states, "diag": states * columns, "full": states * triangle}
        return states * states - 1 + states * columns + of_type.get(self.covariance_type, triangle)

    def _table(self, letter: str) -> Floats:
        if letter != "c":
            return super()._table(letter)
        if not self._has("c"):
            raise ValueError("the model is not fitted: call fit, or set covars_")
        covars, shape = self._covars_, self._shapes()["c"]
        if self.covariance_type == "spherical" and covars.size == shape[0]:
            covars = np.repeat(covars.reshape(-1, 1), shape[1], axis=1)
        if self.covariance_type == "tied" and covars.ndim == 2:
            covars = np.stack([covars] * shape[0])
        if covars.shape != shape:
            raise ValueError(
                f"covars_ of the shape {self._covars_.shape} is not {self.covariance_type}"
            )
        return covars

    def _even(self, letter: str) -> Floats:
        even = super()._even(letter)
        return even * np.eye(even.shape[1]) if even.ndim == 3 else even

    def _emission(self, tables: dict[str, Floats]) -> Emission:
        return Emission(tables["m"], list(self.column_names_), tables["c"], self._is_full())

    def _adopt_emission(self, emission: Emission) -> dict[str, Floats]:
        tables = super()._adopt_emission(emission)
        covars = emission.variances.reshape(self._shapes()["c"])
        return tables | {"c": covars[0] if self.covariance_type == "tied" else covars}

    def _set_priors(self, options: _core.HmmOptions) -> None:
        super()._set_priors(options)
        shape = self._shapes()["c"]
        scatter = np.asarray(self.covars_prior, np.float64)
        if self.covariance_type == "spherical" and scatter.shape == shape[:1]:
            scatter = scatter[:, None]
        # The engine adds up the priors of tied states.
        share = 1 / shape[0] if self.covariance_type == "tied" else 1
        weight = max(self.covars_weight - (shape[1] if self._is_full() else 1), 0)
        weights = self._like_means(self.means_weight)
        sums = weights * self._like_means(self.means_prior)
        options.set_prior(
            weights,
            sums,
            share * spread(scatter, shape),
            np.full(shape[0], share * weight, np.float64),
        )
        options.covariance = self.covariance_type


class PoissonHMM(MeasuredHMM):
    """Each state emits a count for each column. The prior adds to each state's sum and weight."""

    __module__ = "latent.hmm"
    _TABLES: ClassVar[dict[str, str]] = BaseHMM._TABLES | {"l": "lambdas"}
    _TYPE = "poisson"
    _MEANS = "l"

    lambdas_: Floats

    def __init__(
        self,
        n_components: int = 1,
        startprob_prior: ArrayLike = 1.0,
        transmat_prior: ArrayLike = 1.0,
        lambdas_prior: ArrayLike = 0.0,
        lambdas_weight: ArrayLike = 0.0,
        algorithm: str = "viterbi",
        random_state: RandomState = None,
        n_iter: int | None = None,
        tol: float | None = None,
        verbose: bool = False,
        params: str = "stl",
        init_params: str = "stl",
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
        self.lambdas_prior = lambdas_prior
        self.lambdas_weight = lambdas_weight

    def _emission(self, tables: dict[str, Floats]) -> Emission:
        return Emission(tables["l"], list(self.column_names_))

    def _set_priors(self, options: _core.HmmOptions) -> None:
        super()._set_priors(options)
        weights, sums = map(self._like_means, (self.lambdas_weight, self.lambdas_prior))
        options.set_prior(weights, sums, NOTHING, NOTHING)


def spread(values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    return np.broadcast_to(np.asarray(values, np.float64), shape).ravel()


def names_of(X: ArrayLike) -> list[str]:
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) and name for name in names) else []


def rows_of(X: ArrayLike) -> Floats:
    rows = np.ascontiguousarray(X, np.float64)
    if rows.ndim != 2 or rows.size == 0:
        raise ValueError(f"X must have the shape (n_samples, n_features), not {rows.shape}")
    return rows
