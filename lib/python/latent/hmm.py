"""hmmlearn's hidden Markov models, on the engines of hmm-train and hmm-viterbi."""

import inspect
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent import _core
from latent._arguments import RandomState, seed, whole, whole_or_none
from latent._files import FileName, existing

__all__ = ["BaseHMM", "CategoricalHMM", "ConvergenceMonitor"]

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Lengths: TypeAlias = ArrayLike | None
Model = TypeVar("Model", bound="BaseHMM")

HOOKS = (
    *("_init", "_needs_init", "_check", "_estep_begin", "_do_estep", "_do_mstep"),
    *("_initialize_sufficient_statistics", "_accumulate_sufficient_statistics"),
    *("_accumulate_sufficient_statistics_log", "_accumulate_sufficient_statistics_scaling"),
    *("_compute_likelihood", "_compute_log_likelihood", "_compute_lower_bound"),
    *("_compute_posteriors_log", "_compute_posteriors_scaling", "_fit_log", "_fit_scaling"),
    *("_score", "_score_log", "_score_scaling", "_decode_map", "_decode_viterbi"),
    *("_generate_sample_from_state", "_get_n_fit_scalars_per_param"),
)
"""The methods by which a subclass changes hmmlearn's algorithms. The engine calls none of them."""


@dataclass(frozen=True)
class ConvergenceMonitor:
    """How the best start of the last `fit` went."""

    history: deque[float] = field(default_factory=deque)
    """The log-likelihood before each iteration."""
    iter: int = 0
    converged: bool = False
    """As in hmmlearn, this is also true once `n_iter` is used up."""


@dataclass(frozen=True)
class Built:
    """The engine's model, with a copy of what it was built from."""

    engine: _core.Hmm
    tables: list[Floats]
    names: list[list[str]]


class BaseHMM(ABC):
    """What all kinds of emission share.

    The attributes are the model. A call that finds them assigned or changed in place builds the
    engine's anew. An argument of training that is left out has the default of hmm-train.
    """

    _TABLES: ClassVar[dict[str, str]] = {"s": "startprob", "t": "transmat"}
    """For each letter of `params`, the stem of its attribute and of its prior."""

    startprob_: Floats
    transmat_: Floats
    state_names_: Sequence[str] = ()
    """Those of a loaded model that has any."""
    _built: Built | None = None

    def __init__(
        self,
        n_components: int,
        startprob_prior: ArrayLike,
        transmat_prior: ArrayLike,
        algorithm: str,
        random_state: RandomState,
        n_iter: int | None,
        tol: float | None,
        verbose: bool,
        params: str,
        init_params: str,
        implementation: str,
    ) -> None:
        self.n_components = n_components
        self.startprob_prior = startprob_prior
        self.transmat_prior = transmat_prior
        self.algorithm = algorithm
        self.random_state = random_state
        self.n_iter = n_iter
        self.tol = tol
        self.verbose = verbose
        self.params = params
        self.init_params = init_params
        self.implementation = implementation  # Neither underflows, so one serves for both.
        self._monitor = ConvergenceMonitor()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in HOOKS:
            if getattr(cls, name, None) is not getattr(BaseHMM, name, None):
                raise TypeError(f"{cls.__name__} overrides {name}, which only hmmlearn would call")

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "monitor_":
            raise AttributeError("monitor_ cannot be replaced; set n_iter, tol or verbose")
        if name in HOOKS:
            raise AttributeError(f"only hmmlearn would call {name}")
        super().__setattr__(name, value)

    @property
    def monitor_(self) -> ConvergenceMonitor:
        return self._monitor

    def fit(self: Model, X: ArrayLike, lengths: Lengths = None) -> Model:
        """Keeps the best of several starts, which draw the parts in `init_params` or not set."""
        drawn = self._init(X, lengths)
        start = copy(self)
        if len(drawn) == len(self._TABLES):
            start.state_names_ = ()  # The new states have nothing in common with the named ones.
        options = _core.HmmOptions()
        options.choose(drawn, "".join(self._TABLES.keys() - set(self.params)))
        options.set_pseudocounts(*map(self._pseudocounts, self._TABLES))
        options.iterations = whole_or_none("n_iter", self.n_iter)
        options.tolerance = None if self.tol is None else max(self.tol, 0)
        options.seed = seed(self.random_state)

        def record(history: Sequence[float], converged: bool) -> None:
            done = deque(history[:-1])
            converged = converged or len(done) == self.n_iter
            self._monitor = ConvergenceMonitor(done, len(done), converged)

        options.set_on_kept(record)
        if self.verbose:
            options.set_report(lambda lines: print(lines, end="", file=sys.stderr))
        trained = start._engine(drawn).train(self._sequences(X, lengths), options, _core.Job())
        self._adopt(trained, drawn + self.params)
        return self

    def decode(
        self, X: ArrayLike, lengths: Lengths = None, algorithm: str | None = None
    ) -> tuple[float, Integers]:
        """A path and its log-probability, or with "map" each step's best state and `score`."""
        model = self._engine()
        decoders = {"viterbi": model.viterbi, "map": model.best_states}
        if (algorithm := algorithm or self.algorithm) not in decoders:
            raise ValueError(f"algorithm must be 'viterbi' or 'map', not {algorithm!r}")
        sequences = self._sequences(X, lengths)
        score, states = decoders[algorithm](sequences, job_for(X, self.n_components))
        return score, states.view(np.int64)

    def predict(self, X: ArrayLike, lengths: Lengths = None) -> Integers:
        return self.decode(X, lengths)[1]

    def score(self, X: ArrayLike, lengths: Lengths = None) -> float:
        job = job_for(X, self.n_components)
        return self._engine().log_likelihood(self._sequences(X, lengths), job)

    def score_samples(self, X: ArrayLike, lengths: Lengths = None) -> tuple[float, Floats]:
        job = job_for(X, self.n_components)
        score, probabilities = self._engine().smooth(self._sequences(X, lengths), job)
        return score, probabilities.reshape(-1, self.n_components)

    def predict_proba(self, X: ArrayLike, lengths: Lengths = None) -> Floats:
        return self.score_samples(X, lengths)[1]

    def aic(self, X: ArrayLike, lengths: Lengths = None) -> float:
        return -2 * self.score(X, lengths) + 2 * self._free_parameters()

    def bic(self, X: ArrayLike, lengths: Lengths = None) -> float:
        return float(-2 * self.score(X, lengths) + self._free_parameters() * np.log(np.shape(X)[0]))

    def sample(
        self, n_samples: int = 1, random_state: RandomState = None, currstate: int | None = None
    ) -> tuple[NDArray[Any], Integers]:
        """Observations and their states. Those of a seed are the ones of hmm-sample."""
        tables = self._tables()
        if currstate is not None:
            first = whole("currstate", currstate, 0, self.n_components - 1)
            tables["s"] = (np.arange(self.n_components) == first).astype(np.float64)
        observations, states = self._build(tables).draw(
            whole("n_samples", n_samples, most=sys.maxsize),
            seed(self.random_state if random_state is None else random_state),
            _core.Job(1),
        )
        return observations.astype(np.int64)[:, np.newaxis], states.astype(np.int64)

    def get_stationary_distribution(self) -> Floats:
        values, vectors = np.linalg.eig(self._table("t").T)
        vector = vectors[:, np.argmax(values.real)].real
        return np.asarray(vector / vector.sum())

    def save(self, path: FileName) -> None:
        """Writes the JSON of hmm-train."""
        self._engine().save(path)

    @classmethod
    def load(cls: type[Model], path: FileName) -> Model:
        """Reads any model that hmm-viterbi does. `fit` goes on from it."""
        loaded = cls(init_params="")  # type: ignore[call-arg]
        loaded._adopt(_core.Hmm.load(existing(path)), "".join(cls._TABLES))
        return loaded

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Model, **params: Any) -> Model:
        if unknown := params.keys() - self.get_params():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)}")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}(n_components={self.n_components})"

    def __sklearn_tags__(self) -> Any:
        """What scikit-learn's cross-validation asks of a model."""
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=False))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": None}

    def _init(self, X: ArrayLike, lengths: Lengths) -> str:
        """Checks the arguments of `fit`, and returns the letters of the parts to draw."""
        if unknown := set(self.params) - self._TABLES.keys():
            raise ValueError(f"params has {min(unknown)!r}, which names no part of the model")
        self._check_and_set_n_features(X)
        return self._drawn()

    def _drawn(self) -> str:
        return "".join(
            letter
            for letter, stem in self._TABLES.items()
            if letter in self.init_params or not hasattr(self, f"{stem}_")
        )

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        states = whole("n_components", self.n_components)
        return {"s": (states,), "t": (states, states)}

    def _free_parameters(self) -> int:
        return sum(table.size - table[..., 0].size for table in self._tables().values())

    def _table(self, letter: str) -> Floats:
        name = f"{self._TABLES[letter]}_"
        if not hasattr(self, name):
            raise ValueError(f"the model is not fitted: call fit, or set {name}")
        table, shape = np.asarray(getattr(self, name), np.float64), self._shapes()[letter]
        if table.shape != shape:
            raise ValueError(f"{name} must have the shape {shape}, not {table.shape}")
        return table

    def _tables(self, drawn: str = "") -> dict[str, Floats]:
        """An even table stands in for each that is to be drawn."""
        if self.implementation not in ("log", "scaling"):
            raise ValueError("implementation must be 'log' or 'scaling'")
        tables = {letter: self._table(letter) for letter in self._TABLES if letter not in drawn}
        for letter in drawn:
            shape = self._shapes()[letter]
            tables[letter] = np.full(shape, 1 / shape[-1])
        return tables

    def _engine(self, drawn: str = "") -> _core.Hmm:
        return self._build(self._tables(drawn))

    def _pseudocounts(self, letter: str) -> Floats:
        counts = np.asarray(getattr(self, f"{self._TABLES[letter]}_prior"), np.float64) - 1
        return (
            np.broadcast_to(counts, self._shapes()[letter]).ravel() if counts.any() else np.empty(0)
        )

    def _check(self) -> None:
        """Raises ValueError unless the attributes make a model."""
        self._engine()

    @abstractmethod
    def _check_and_set_n_features(self, X: ArrayLike) -> None: ...

    @abstractmethod
    def _sequences(self, X: ArrayLike, lengths: Lengths) -> _core.Numbered: ...

    @abstractmethod
    def _build(self, tables: dict[str, Floats]) -> _core.Hmm: ...

    @abstractmethod
    def _adopt(self, model: _core.Hmm, letters: str) -> None:
        """Sets the attributes of these parts from the engine's model."""


class CategoricalHMM(BaseHMM):
    """Each state emits one of `n_features` symbols. `X` is a column of their numbers."""

    _TABLES: ClassVar[dict[str, str]] = BaseHMM._TABLES | {"e": "emissionprob"}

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
        sizes = np.ravel(symbols.size if lengths is None else lengths)
        if sizes.dtype.kind not in "iu" or sizes.min() < 0:
            raise ValueError("lengths must be whole numbers, from 0")
        return _core.Numbered(symbols.astype(np.uint32, copy=False), sizes.astype(np.uint64))

    def _build(self, tables: dict[str, Floats]) -> _core.Hmm:
        given = [tables[letter].ravel() for letter in "ste"]
        names = [list(self.state_names_), list(self.symbol_names_)]
        built = self._built
        if not (built and built.names == names and all(map(np.array_equal, built.tables, given))):
            start, transition, emission = copies = [table.copy() for table in given]
            engine = _core.Hmm.from_tables(start, transition, emission, *names)
            built = self._built = Built(engine, copies, names)
        return built.engine

    def _adopt(self, model: _core.Hmm, letters: str) -> None:
        start, transition, emission, self.state_names_, self.symbol_names_ = model.tables()
        self.n_components, self.n_features = emission.shape
        for letter, table in zip("ste", (start, transition, emission), strict=True):
            if letter in letters:
                setattr(self, f"{self._TABLES[letter]}_", table)


def symbols_of(X: ArrayLike) -> NDArray[Any]:
    symbols = np.asarray(X)
    if symbols.ndim != 2 or symbols.size == 0:
        raise ValueError(f"X must have the shape (n_samples, 1), not {symbols.shape}")
    if symbols.dtype.kind not in "iu" or symbols.min() < 0 or symbols.max() >= 2**32:
        raise ValueError("symbols must be integers, from 0")
    return symbols.ravel()


def job_for(X: ArrayLike, states: int) -> _core.Job:
    """Short input is done before a thread could start."""
    return _core.Job(1 if np.size(X) * states < 50_000 else None)
