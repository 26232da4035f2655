"""What the models of every kind of emission share."""

import inspect
import math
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

    __module__ = "latent.hmm"

    history: deque[float] = field(default_factory=deque)
    """The log-likelihood before each iteration."""
    iter: int = 0
    converged: bool = False
    """As in hmmlearn, this is also true once `n_iter` is used up."""


@dataclass(frozen=True)
class Emission:
    """As the engine takes it, with a row for each state. For symbols, `means` is their table."""

    means: Floats
    names: list[str]
    variances: Floats = field(default_factory=lambda: np.empty(0))
    is_full: bool = False


@dataclass(frozen=True)
class Built:
    """The engine's model, with a copy of what it was built from."""

    engine: _core.Hmm
    tables: list[Floats]
    names: list[list[str]]


class BaseHMM(ABC):
    """The attributes are the model.

    A call that finds them assigned or changed in place builds the engine's anew. An argument of
    training that is left out has the default of hmm-train.
    """

    _TABLES: ClassVar[dict[str, str]] = {"s": "startprob", "t": "transmat"}
    """For each letter of `params`, the stem of its attribute and of its prior."""

    _TYPE: ClassVar[str]

    n_features: int | None
    startprob_: Floats
    transmat_: Floats
    state_names_: Sequence[str] = ()
    state_labels_: Sequence[str] = ()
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
        if self.n_iter == 0:
            self._init(X, lengths)
        else:
            self._train(X, lengths, self.params, self.n_iter)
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
        return float(self._engine().log_likelihood(self._sequences(X, lengths), job))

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
        kind = np.float64 if self._TYPE == "gaussian" else np.int64
        return observations.astype(kind).reshape(
            len(states), -1 if len(states) else 1
        ), states.astype(np.int64)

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

    def _init(self, X: ArrayLike, lengths: Lengths = None) -> None:
        """Sets the parts that `fit` would draw to the most likely of its starts."""
        self._train(X, lengths, "", 1)

    def _train(self, X: ArrayLike, lengths: Lengths, params: str, n_iter: int | None) -> None:
        if unknown := set(self.params) - self._TABLES.keys():
            raise ValueError(f"params has {min(unknown)!r}, which names no part of the model")
        self._check_and_set_n_features(X)
        drawn = self._drawn()
        start = copy(self)
        if len(drawn) == len(self._TABLES):
            # The new states have nothing in common with the named ones.
            start.state_names_ = start.state_labels_ = ()
        options = _core.HmmOptions()
        options.choose(drawn, "".join(self._TABLES.keys() - set(params)))
        self._set_priors(options)
        options.iterations = whole_or_none("n_iter", n_iter)
        options.tolerance = None if self.tol is None else max(self.tol, 0)
        options.seed = seed(self.random_state)

        def record(history: Sequence[float], converged: bool) -> None:
            done = deque(history[:-1])
            self._monitor = ConvergenceMonitor(done, len(done), converged or len(done) == n_iter)

        options.set_on_kept(record)
        if self.verbose:
            options.set_report(lambda lines: print(lines, end="", file=sys.stderr))
        trained = start._engine(drawn).train(self._sequences(X, lengths), options, _core.Job())
        self._adopt(trained, drawn + params)

    def _has(self, letter: str) -> bool:
        return hasattr(self, f"{self._TABLES[letter]}_")

    def _drawn(self) -> str:
        return "".join(
            part for part in self._TABLES if part in self.init_params or not self._has(part)
        )

    def _shapes(self) -> dict[str, tuple[int, ...]]:
        states = whole("n_components", self.n_components)
        return {"s": (states,), "t": (states, states)}

    def _free_parameters(self) -> int:
        shapes = self._shapes().items()
        return sum(math.prod(shape[:-1]) * (shape[-1] - (part in "ste")) for part, shape in shapes)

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
        return {part: (self._even if part in drawn else self._table)(part) for part in self._TABLES}

    def _even(self, letter: str) -> Floats:
        shape = self._shapes()[letter]
        return np.full(shape, 1 / shape[-1])

    def _build(self, tables: dict[str, Floats]) -> _core.Hmm:
        emission = self._emission(tables)
        given = [
            each.ravel() for each in (tables["s"], tables["t"], emission.means, emission.variances)
        ]
        names = [list(self.state_names_), list(self.state_labels_), emission.names]
        built = self._built
        if not (built and built.names == names and all(map(np.array_equal, built.tables, given))):
            start, moves, means, variances = copies = [table.copy() for table in given]
            engine = _core.Hmm.from_tables(
                self._TYPE, start, moves, means, variances, emission.is_full, *names
            )
            built = self._built = Built(engine, copies, names)
        return built.engine

    def _adopt(self, model: _core.Hmm, letters: str) -> None:
        """Sets the attributes of these parts from the engine's model."""
        kind, start, moves, means, variances, is_full, states, labels, names = model.tables()
        if kind != self._TYPE:
            raise ValueError(f"{type(self).__name__} cannot take a model of the type {kind}")
        self.n_components, self.state_names_, self.state_labels_ = len(start), states, labels
        tables = {"s": start, "t": moves.reshape(len(start), -1)}
        tables |= self._adopt_emission(
            Emission(means.reshape(len(start), -1), names, variances, is_full)
        )
        for letter in tables.keys() & set(letters):
            setattr(self, f"{self._TABLES[letter]}_", tables[letter])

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
    def _sequences(self, X: ArrayLike, lengths: Lengths) -> Any: ...

    @abstractmethod
    def _emission(self, tables: dict[str, Floats]) -> Emission: ...

    @abstractmethod
    def _adopt_emission(self, emission: Emission) -> dict[str, Floats]:
        """Takes its names and sizes, and returns its tables by their letters."""

    @abstractmethod
    def _set_priors(self, options: _core.HmmOptions) -> None: ...


def sizes_of(lengths: Lengths, total: int) -> NDArray[np.uint64]:
    sizes = np.ravel(total if lengths is None else lengths)
    if sizes.dtype.kind not in "iu" or sizes.min() < 0:
        raise ValueError("lengths must be whole numbers, from 0")
    return sizes.astype(np.uint64)


def job_for(X: ArrayLike, states: int) -> _core.Job:
    """Short input is done before a thread could start."""
    return _core.Job(1 if np.size(X) * states < 50_000 else None)
