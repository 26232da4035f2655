"""gensim's LdaMulticore, on the engine of lda-train."""

import copy
import logging
from collections.abc import Iterable, Mapping
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from latent import _bags, _core, _files
from latent._arguments import RandomState, read_only, seed, whole, whole_or_none
from latent._bags import Bag, Bags
from latent._files import FileName
from latent._transformed import TransformedCorpus, at_least

Floats: TypeAlias = NDArray[np.floating[Any]]
Prior: TypeAlias = str | ArrayLike | None

logger = logging.getLogger("latent")

ONLY_VARIATIONAL = ("passes", "chunksize", "gamma_threshold", "decay", "offset")
SETTINGS = (*ONLY_VARIATIONAL, "iterations", "eval_every")
"""What a call of update may set for itself."""
ANSWERING = ("minimum_probability", "minimum_phi_value", "per_word_topics")
SAVED_AS_THEY_ARE = (*SETTINGS, *ANSWERING, "workers", "batch", "algorithm")
LEAST_PROBABILITY = 1e-8


class State:
    """A trained model, which never changes. pyLDAvis reads it as `model.state`."""

    def __init__(self, model: _core.TopicModel, dtype: np.dtype[Any]) -> None:
        self.model, self.dtype = model, dtype

    def get_lambda(self) -> Floats:
        return np.asarray(self.model.get_lambda(), self.dtype)

    @cached_property
    def topics(self) -> Floats:
        topics = self.get_lambda()
        topics /= topics.sum(axis=1, keepdims=True, dtype=np.float64).astype(self.dtype)
        return topics


class LdaMulticore:
    """Latent Dirichlet allocation with gensim's arguments and methods.

    An argument of training that is left out has the default of lda-train. With
    `algorithm="gibbs"`, `iterations` counts sweeps, as in MALLET.
    """

    __module__ = "latent"

    def __init__(
        self,
        corpus: Bags | None = None,
        num_topics: int = 100,
        id2word: Mapping[int, Any] | None = None,
        workers: int | None = None,
        chunksize: int | None = None,
        passes: int | None = None,
        batch: bool = False,
        alpha: Prior = None,
        eta: Prior = None,
        decay: float | None = None,
        offset: float | None = None,
        eval_every: int | None = None,
        iterations: int | None = None,
        gamma_threshold: float | None = None,
        random_state: RandomState = None,
        minimum_probability: float = 0.01,
        minimum_phi_value: float = 0.01,
        per_word_topics: bool = False,
        dtype: DTypeLike = np.float32,
        *,
        update_every: int = 1,
        algorithm: Literal["vb", "gibbs"] = "vb",
    ) -> None:
        if corpus is None and id2word is None:
            raise ValueError("give a corpus, or id2word and then call update")
        if np.dtype(dtype) not in (np.float32, np.float64):
            raise ValueError("dtype must be float32 or float64; training is always in float32")
        self.num_topics = whole("num_topics", num_topics)
        self.id2word: Any = id2word
        self.workers = workers
        self.chunksize = chunksize
        self.passes = passes
        self.batch = batch or whole("update_every", update_every, 0, 1) == 0
        self.decay = decay
        self.offset = offset
        self.eval_every = eval_every
        self.iterations = iterations
        self.gamma_threshold = gamma_threshold
        self.random_state = random_state
        self.minimum_probability = minimum_probability
        self.minimum_phi_value = minimum_phi_value
        self.per_word_topics = per_word_topics
        self.dtype = np.dtype(dtype)
        self.algorithm = algorithm
        self._priors = alpha, eta
        self._state: State | None = None
        if corpus is not None:
            self.update(corpus)

    def __repr__(self) -> str:
        return f"{type(self).__name__}<num_topics={self.num_topics}, algorithm={self.algorithm}>"

    # Training, and the model's file.

    def update(self, corpus: Bags, chunks_as_numpy: bool = False, **settings: Any) -> None:
        """Adds the documents, as lda-train --update does, even if the model already has them."""
        options, job = self._options(settings), self._job()
        documents = _bags.gather(corpus, job)
        if self._state is None:
            words = [] if self.id2word is None else _bags.storable_words(self.id2word)
            self._adopt(_core.TopicModel.train(documents, words, options, job))
        elif documents.tokens > 0:
            self._adopt(self._state.model.update(documents, options, job))

    def save(self, fname: FileName) -> None:
        """Writes the file of lda-train, and the arguments to `fname` + ".args.json"."""
        arguments = {name: getattr(self, name) for name in SAVED_AS_THEY_ARE}
        alpha, eta = (None if prior is None else np.asarray(prior) for prior in self._priors)
        # Of a generator, the seed that it would give next is kept.
        given = self.random_state
        arguments["random_state"] = None if given is None else seed(copy.deepcopy(given))
        arguments |= {"alpha": alpha, "eta": eta, "dtype": self.dtype.name}
        self._with_current_words().save(fname)
        _files.save_arguments(fname, arguments)

    @classmethod
    def load(cls, fname: FileName, mmap: str | None = None) -> "LdaMulticore":
        """Reads a file of lda-train or of `save` into memory, whatever `mmap` says."""
        model = _core.TopicModel.load(_files.existing(fname))
        loaded = cls(num_topics=len(model.alpha), id2word={}, **_files.load_arguments(fname))
        loaded.id2word = None
        loaded._adopt(model)
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the model's file, and so names no private class."""
        state = vars(self) | {"_state": self._state and self._state.model.to_bytes()}
        if isinstance(self.id2word, _bags.Words):
            state |= {"id2word": None, "_words": list(self.id2word.values())}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        model = state["_state"] and _core.TopicModel.from_bytes(state["_state"])
        if "_words" in state:
            words = vars(self).pop("_words")
            is_own = model and words == model.words
            self.id2word = _bags.Words.of(model) if is_own else _bags.Words(words)
        if model:
            self._adopt(model)

    def _adopt(self, model: _core.TopicModel) -> None:
        self._state = State(model, self.dtype)
        if self.id2word is None:
            self.id2word = _bags.Words.of(model)

    def _with_current_words(self) -> _core.TopicModel:
        """`id2word` may have been assigned, or have grown, since training."""
        model = self.state.model
        is_words = isinstance(self.id2word, _bags.Words)
        if self.id2word is None or (is_words and self.id2word == _bags.Words.of(model)):
            return model
        words = (_bags.storable_words(self.id2word) + [""] * model.terms)[: model.terms]
        return model if words == model.words else model.with_words(words)

    def _job(self) -> _core.Job:
        return _core.Job(whole_or_none("workers", self.workers))

    def _options(self, settings: dict[str, Any]) -> _core.TopicOptions:
        if unknown := settings.keys() - SETTINGS:
            raise TypeError(f"update takes no argument {min(unknown)}")
        given = {name: getattr(self, name) for name in SETTINGS}
        given |= {name: value for name, value in settings.items() if value is not None}
        options = _core.TopicOptions()
        options.topics, options.seed = self.num_topics, seed(self.random_state)
        options.allow_repeats = True
        iterations = whole_or_none("iterations", given["iterations"])
        if self.algorithm == "gibbs":
            if self.batch or any(given[name] is not None for name in ONLY_VARIATIONAL):
                names = ", ".join(ONLY_VARIATIONAL)
                raise ValueError(f"Gibbs sampling has only iterations, and not {names} or batch")
            options.gibbs, options.sweeps = True, iterations
        elif self.algorithm == "vb":
            options.batch, options.iterations = bool(self.batch), iterations
            options.passes = whole_or_none("passes", given["passes"])
            options.chunksize = whole_or_none("chunksize", given["chunksize"])
            options.gamma_threshold = given["gamma_threshold"]
            options.decay, options.offset = given["decay"], given["offset"]
        else:
            raise ValueError(f"algorithm must be 'vb' or 'gibbs', not {self.algorithm!r}")
        set_priors(options, *self._priors)
        if every := whole("eval_every", given["eval_every"] or 0, 0):
            options.set_after_step(lambda step: log_fit(step, every))
        return options

    # The topics.

    @property
    def state(self) -> State:
        if self._state is None:
            raise ValueError("the model has had no documents yet; call update")
        return self._state

    @property
    def num_terms(self) -> int:
        return self.state.model.terms

    @property
    def alpha(self) -> Floats:
        return read_only(np.array(self.state.model.alpha, self.dtype))

    @property
    def eta(self) -> Floats:
        return read_only(np.full(self.num_terms, self.state.model.eta, self.dtype))

    def get_topics(self) -> Floats:
        return self.state.topics.copy()

    def get_topic_terms(self, topicid: int, topn: int | None = 10) -> list[tuple[int, Any]]:
        topic = self.state.topics[topicid]
        topn = len(topic) if topn is None else min(whole("topn", topn, 0), len(topic))
        near_top = np.flatnonzero(topic >= np.partition(topic, -topn)[-topn])
        terms = near_top[np.argsort(-topic[near_top], kind="stable")[:topn]]
        return [(term, topic[term]) for term in terms]

    def show_topic(self, topicid: int, topn: int | None = 10) -> list[tuple[str, Any]]:
        return [(self.id2word[term], share) for term, share in self.get_topic_terms(topicid, topn)]

    def print_topic(self, topicno: int, topn: int = 10) -> str:
        return " + ".join(f'{share:.3f}*"{word}"' for word, share in self.show_topic(topicno, topn))

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, log: bool = False, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """If not all are asked for, half are those of least alpha and half those of most."""
        chosen = list(range(self.num_topics))
        if 0 <= num_topics < self.num_topics:
            chosen.sort(key=self.alpha.__getitem__)
            del chosen[num_topics // 2 : self.num_topics - (num_topics + 1) // 2]
        describe = self.print_topic if formatted else self.show_topic
        shown = [(topic, describe(topic, num_words)) for topic in chosen]
        for topic, words in shown if log else []:
            logger.info("topic #%i (%.3f): %s", topic, self.alpha[topic], words)
        return shown

    def print_topics(self, num_topics: int = 20, num_words: int = 10) -> list[tuple[int, str]]:
        return self.show_topics(num_topics, num_words, log=True)

    def get_term_topics(
        self, word_id: int | str, minimum_probability: float | None = None
    ) -> list[tuple[int, Any]]:
        term = self.id2word.token2id[word_id] if isinstance(word_id, str) else word_id
        return at_least(self.state.topics[:, term], self._floor(minimum_probability))

    def top_topics(
        self,
        corpus: Bags | None = None,
        texts: Iterable[list[str]] | None = None,
        dictionary: Any = None,
        window_size: int | None = None,
        coherence: str = "u_mass",
        topn: int = 20,
        processes: int = -1,
    ) -> list[tuple[list[tuple[Any, str]], float]]:
        """The topics by falling coherence, which gensim measures."""
        from gensim.models import CoherenceModel

        scores = CoherenceModel(
            model=self,
            corpus=corpus,
            texts=texts,
            dictionary=dictionary,
            window_size=window_size,
            coherence=coherence,
            topn=topn,
            processes=processes,
        ).get_coherence_per_topic()
        return [
            ([(share, word) for word, share in self.show_topic(topic, topn)], scores[topic])
            for topic in sorted(range(self.num_topics), key=lambda topic: -scores[topic])
        ]

    def diff(
        self,
        other: Any,
        distance: str = "kullback_leibler",
        num_words: int = 100,
        n_ann_terms: int = 10,
        diagonal: bool = False,
        annotation: bool = True,
        normed: bool = True,
    ) -> Any:
        """The distances to the topics of a model of ours or of gensim's, which gensim measures."""
        from gensim.models import LdaModel

        settings = distance, num_words, n_ann_terms, diagonal, annotation, normed
        pair = (  # gensim wants two of one class.
            SimpleNamespace(get_topics=model.get_topics, show_topic=model.show_topic)
            for model in (self, other)
        )
        return LdaModel.diff(*pair, *settings)

    # Documents.

    def inference(self, chunk: Bags, collect_sstats: bool = False) -> tuple[Floats, Floats | None]:
        """Gamma, by documents and topics, and if asked for the tokens by topics and terms."""
        model, job, tokens = self.state.model, self._job(), None
        if collect_sstats:
            chunk = [list(bag) for bag in chunk]
            tokens = np.zeros((self.num_topics, self.num_terms), self.dtype)
            for terms, assigned in map(model.assign, chunk):
                tokens[:, terms] += assigned.T
        return np.asarray(model.gamma(_bags.gather(chunk, job), job), self.dtype), tokens

    def get_document_topics(
        self,
        bow: Bag | Bags,
        minimum_probability: float | None = None,
        minimum_phi_value: float | None = None,
        per_word_topics: bool = False,
    ) -> Any:
        """The topics of one document, or for a corpus a lazy sequence of such answers."""
        phi_floor = self._floor(minimum_phi_value) if per_word_topics else None
        is_corpus, given = _bags.peek(bow)
        answers = TransformedCorpus(
            self, given if is_corpus else [given], self._floor(minimum_probability), phi_floor
        )
        return answers if is_corpus else answers[0]

    def __getitem__(self, bow: Bag | Bags, eps: float | None = None) -> Any:
        return self.get_document_topics(bow, eps, self.minimum_phi_value, self.per_word_topics)

    def bound(self, corpus: Bags, gamma: None = None, subsample_ratio: float = 1.0) -> float:
        if gamma is not None:
            raise ValueError("bound fits gamma itself")
        job = self._job()
        of_documents, of_topics = self.state.model.bound(_bags.gather(corpus, job), job)
        return np.float64(subsample_ratio * of_documents + of_topics)

    def log_perplexity(self, chunk: Bags, total_docs: int | None = None) -> float:
        """The bound for each token, in nats."""
        job = self._job()
        documents = _bags.gather(chunk, job)
        if documents.tokens == 0:
            raise ValueError("the documents have no words to score")
        ratio = 1 if total_docs is None else total_docs / documents.documents
        of_documents, of_topics = self.state.model.bound(documents, job)
        return np.float64((of_documents + of_topics / ratio) / documents.tokens)

    def _floor(self, given: float | None) -> float:
        return max(self.minimum_probability if given is None else given, LEAST_PROBABILITY)


def set_priors(options: _core.TopicOptions, alpha: Prior, eta: Prior) -> None:
    if isinstance(alpha, str):
        if alpha not in ("symmetric", "asymmetric", "auto"):
            raise ValueError(f"alpha can be numbers, symmetric, asymmetric or auto, not {alpha!r}")
        options.symmetric_alpha = alpha == "symmetric"
        options.asymmetric_alpha = alpha == "asymmetric"
        options.learn_alpha = alpha == "auto"
    elif alpha is not None:
        options.alpha = np.ravel(np.asarray(alpha, float)).tolist() or [0]

    if isinstance(eta, str):
        if eta not in ("symmetric", "auto"):
            raise ValueError(f"eta can be a number, symmetric or auto, not {eta!r}")
        options.learn_eta = eta == "auto"
        options.eta = 1 / options.topics if eta == "symmetric" else None
    elif eta is not None:
        values = np.unique(np.asarray(eta, float))
        if len(values) != 1 or values[0] == 0:
            raise ValueError("eta must be above 0, and the same for all terms and topics")
        options.eta = values[0]


def log_fit(step: _core.TopicStep, every: int) -> bool:
    if step.number % every == 0 and logger.isEnabledFor(logging.INFO):
        perplexity = step.perplexity()
        logger.info("step %i: perplexity %.1f on a sample of the corpus", step.number, perplexity)
    return True
