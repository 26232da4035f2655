"""scikit-learn's LatentDirichletAllocation, on the engine of lda-train."""

import math
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import scipy.sparse
from joblib import effective_n_jobs
from numpy.typing import NDArray
from scipy.special import psi
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from latent import _core
from latent._arguments import RandomState, read_only, seed, whole, whole_or_none
from latent._files import FileName, existing

Floats: TypeAlias = NDArray[np.floating[Any]]

ENTRIES_FOR_BOUND = 32_000
LEAST_DOCUMENTS_FOR_BOUND = 16


class LatentDirichletAllocation(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Latent Dirichlet allocation as a transformer of documents by terms.

    An argument of training that is left out has the default of lda-train. `max_iter` counts
    passes. `partial_fit` adds each batch to the counts, as lda-train --update does, so only
    `perplexity(sub_sampling=True)` needs `total_samples`.
    """

    __module__ = "latent"

    def __init__(
        self,
        n_components: int = 10,
        *,
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        learning_method: Literal["batch", "online"] = "online",
        learning_decay: float | None = None,
        learning_offset: float | None = None,
        max_iter: int | None = None,
        batch_size: int | None = None,
        evaluate_every: int = -1,
        total_samples: float = 1e6,
        perp_tol: float = 0.1,
        mean_change_tol: float | None = None,
        max_doc_update_iter: int | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        random_state: RandomState = None,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.learning_method = learning_method
        self.learning_decay = learning_decay
        self.learning_offset = learning_offset
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.evaluate_every = evaluate_every
        self.total_samples = total_samples
        self.perp_tol = perp_tol
        self.mean_change_tol = mean_change_tol
        self.max_doc_update_iter = max_doc_update_iter
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> "LatentDirichletAllocation":
        options = self._options()
        options.passes = whole_or_none("max_iter", self.max_iter)
        if self.learning_method == "batch":
            options.batch, options.decay = True, 0
        options.set_after_step(passes := PassWatcher(self))
        self._forget()  # If this call fails, the old topics would not be those of the new columns.
        X = self._validate(X, "fit", reset=True)
        documents = self._corpus(X)
        tokens = documents.tokens
        self._adopt(_core.TopicModel.train(documents, [], options, self._job()), X.dtype)
        self.n_iter_ = passes.done
        self.bound_ = self._estimate_perplexity(X, tokens)
        return self

    def partial_fit(self, X: Any, y: object = None) -> "LatentDirichletAllocation":
        """The first batch is trained on until it settles, and each later one for one pass."""
        options, is_first = self._options(), not self.__sklearn_is_fitted__()
        X = self._validate(X, "partial_fit", reset=is_first)
        documents = self._corpus(X)
        if is_first:
            self._adopt(_core.TopicModel.train(documents, [], options, self._job()), X.dtype)
            self.n_iter_ = 0
        elif documents.tokens > 0:
            options.passes, options.allow_repeats = 1, True
            self._adopt(self._model.update(documents, options, self._job()), self._dtype)
        return self

    def transform(self, X: Any, *, normalize: bool = True) -> Floats:
        documents = self._documents(X, "transform")
        gamma = np.asarray(self._model.gamma(documents, self._job()), self._dtype)
        if normalize:
            gamma /= gamma.sum(axis=1, keepdims=True)
        return gamma

    def fit_transform(self, X: Any, y: object = None, *, normalize: bool = True) -> Floats:
        return self.fit(X).transform(X, normalize=normalize)

    def score(self, X: Any, y: object = None) -> float:
        """The variational bound on the log-likelihood."""
        documents = self._documents(X, "score")
        return np.float64(sum(self._model.bound(documents, self._job())))

    def perplexity(self, X: Any, sub_sampling: bool = False) -> float:
        documents = self._documents(X, "perplexity")
        ratio = self.total_samples / documents.documents if sub_sampling else 1
        return self._perplexity(documents, ratio)

    def save(self, path: FileName) -> None:
        """Writes the file of lda-train."""
        check_is_fitted(self)
        self._model.save(path)

    @classmethod
    def load(cls, path: FileName) -> "LatentDirichletAllocation":
        """Reads a file of lda-train or of `save`."""
        model = _core.TopicModel.load(existing(path))
        loaded = cls(len(model.alpha))
        loaded._adopt(model, np.dtype(np.float64))
        loaded.n_features_in_ = model.terms
        return loaded

    # The model is the engine's, so an attempt to change any of these is an error.

    @property
    def components_(self) -> Floats:
        return self._components

    @property
    def exp_dirichlet_component_(self) -> Floats:
        counts = self.components_
        return read_only(np.exp(psi(counts) - psi(counts.sum(axis=1, keepdims=True))))

    @property
    def doc_topic_prior_(self) -> float:
        check_is_fitted(self)
        return self._doc_topic_prior

    @property
    def topic_word_prior_(self) -> float:
        check_is_fitted(self)
        return self._model.eta

    @cached_property
    def _components(self) -> Floats:
        check_is_fitted(self)
        return read_only(np.asarray(self._model.get_lambda(), self._dtype))

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model's file, and so names no private class."""
        state = dict(super().__getstate__())
        state.pop("_components", None)
        if "_model" in state:
            state["_model"] = self._model.to_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_model" in state:
            self._model = _core.TopicModel.from_bytes(state["_model"])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _forget(self) -> None:
        for stale in ("_model", "_components", "bound_"):
            self.__dict__.pop(stale, None)

    def _adopt(self, model: _core.TopicModel, dtype: np.dtype[Any]) -> None:
        self._forget()
        self._model = model
        self._dtype: np.dtype[Any] = np.dtype(np.float32 if dtype == np.float32 else np.float64)
        self._n_features_out = len(model.alpha)
        self.n_batch_iter_ = model.updates + 1
        self._doc_topic_prior: float = self.doc_topic_prior or float(np.mean(model.alpha))
        self.random_state_ = check_random_state(self.random_state)

    def _options(self) -> _core.TopicOptions:
        if self.learning_method not in ("batch", "online"):
            raise ValueError(f"learning_method is batch or online, not {self.learning_method!r}")
        if self.topic_word_prior == 0 or not self.total_samples > 0:
            raise ValueError("topic_word_prior and total_samples must be above 0")
        if not self.perp_tol >= 0:
            raise ValueError("perp_tol must be at least 0")
        options = _core.TopicOptions()
        options.topics = whole("n_components", self.n_components)
        options.alpha = [] if self.doc_topic_prior is None else [self.doc_topic_prior]
        options.eta = self.topic_word_prior
        options.decay, options.offset = self.learning_decay, self.learning_offset
        options.chunksize = whole_or_none("batch_size", self.batch_size)
        options.gamma_threshold = self.mean_change_tol
        options.iterations = whole_or_none("max_doc_update_iter", self.max_doc_update_iter)
        options.seed = seed(self.random_state)
        return options

    def _job(self) -> _core.Job:
        return _core.Job(None if self.n_jobs is None else effective_n_jobs(self.n_jobs))

    def _validate(self, X: Any, method: str, reset: bool) -> Any:
        kept_types = [np.float64, np.float32, np.int64, np.int32]
        X = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=kept_types)
        check_non_negative(X, f"{type(self).__name__}.{method}")
        return X if scipy.sparse.issparse(X) else scipy.sparse.csr_array(X)

    def _documents(self, X: Any, method: str) -> _core.Corpus:
        check_is_fitted(self)
        return self._corpus(self._validate(X, method, reset=False))

    def _corpus(self, X: Any) -> _core.Corpus:
        index = np.result_type(X.indptr, X.indices, np.int32)
        starts, terms = (np.require(part, index, ["C", "A"]) for part in (X.indptr, X.indices))
        weights = np.require(X.data, requirements=["C", "A"])
        return _core.Corpus.from_rows(starts, terms, weights, X.shape[1], self._job())

    def _estimate_perplexity(self, X: Any, tokens: float) -> float:
        """That of a large matrix would cost more than training, so a sample stands in for it."""
        rows = np.flatnonzero(np.diff(X.indptr))
        size = max(len(rows) * ENTRIES_FOR_BOUND // X.nnz, LEAST_DOCUMENTS_FOR_BOUND)
        if size < len(rows):
            sample = self._corpus(X[np.random.default_rng(0).choice(rows, size, replace=False)])
            if sample.tokens > 0:  # An entry may be a stored zero.
                return self._perplexity(sample, tokens / sample.tokens)
        return self._perplexity(self._corpus(X), 1)

    def _perplexity(self, documents: _core.Corpus, ratio: float) -> float:
        if documents.tokens == 0:
            raise ValueError("the documents have no words to score")
        of_documents, of_topics = self._model.bound(documents, self._job())
        return np.float64(np.exp(-(of_documents + of_topics / ratio) / documents.tokens))


class PassWatcher:
    """Counts the passes, prints them if asked to, and ends training by `perp_tol`."""

    def __init__(self, estimator: LatentDirichletAllocation) -> None:
        self.estimator = estimator
        self.done = 0
        self.perplexity = math.inf

    def __call__(self, step: _core.TopicStep) -> bool:
        if int(step.passes) == self.done:
            return True
        self.done += 1
        line, goes_on = f"pass {self.done}", True
        every = self.estimator.evaluate_every
        if every > 0 and self.done % every == 0:
            earlier, self.perplexity = self.perplexity, step.perplexity()
            line += f": perplexity {self.perplexity:.4f} on a sample of the documents"
            goes_on = abs(self.perplexity - earlier) >= self.estimator.perp_tol
        if self.estimator.verbose:
            print(line)
        return bool(goes_on)
