"""gensim's corpora and dictionaries, without gensim."""

import itertools
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from latent import _core
from latent._progress import ProgressLine

Bag: TypeAlias = Iterable[tuple[int, float]]
Bags: TypeAlias = Iterable[Bag]

UNSTORABLE = re.compile(r"[\n\ud800-\udfff]")


def matrix_path(corpus: object) -> str | None:
    """The local file of an MmCorpus. A subclass may yield other documents than its file has."""
    if type(corpus) is not getattr(sys.modules.get("gensim.corpora"), "MmCorpus", None):
        return None
    path = getattr(corpus, "input", None)
    return path if isinstance(path, str) and os.path.isfile(path) else None


def refuse_matrix(corpus: object) -> None:
    if hasattr(corpus, "tocsr"):
        raise TypeError("a sparse matrix is for LatentDirichletAllocation, or for Sparse2Corpus")


def gather(corpus: Bags, job: _core.Job) -> _core.Corpus:
    """Reads the corpus once, into the engine's spool."""
    refuse_matrix(corpus)
    path = matrix_path(corpus)
    return _core.Corpus.read(path, job) if path else _core.Corpus.from_bags(counted(corpus))


def counted(corpus: Bags) -> Iterator[Bag]:
    """Shows progress. As Python code, it also gives Ctrl-C and other threads their turn."""
    line = ProgressLine(None)
    try:
        for done, bag in enumerate(corpus):
            if done % 256 == 0:
                line.show("reading", done, "documents", None, "")
            yield bag
    finally:
        line.clear()


def peek(given: Iterable[Any]) -> tuple[bool, Iterable[Any]]:
    """Whether `given` is a corpus and not one bag, and its items with none used up."""
    refuse_matrix(given)
    items = iter(given)
    head = list(itertools.islice(items, 1))
    if isinstance(given, str | bytes) or any(isinstance(item, str | bytes) for item in head):
        raise TypeError("a document must be a list of (id, count) pairs, as doc2bow gives")
    whole = itertools.chain(head, items) if items is given else given
    if not head:
        return not isinstance(given, list | tuple), whole
    # A bag opens with a pair of numbers, and a corpus with a bag.
    is_pair = hasattr(head[0], "__len__") and len(head[0]) == 2
    first = next(iter(head[0])) if is_pair else ()
    return hasattr(first, "__len__") and not isinstance(first, str), whole


def storable_words(id2word: Mapping[int, Any]) -> list[str]:
    """The word of each id. A model's file has none for a gap, a repeat or an UNSTORABLE."""
    if not id2word or min(id2word.keys()) < 0:
        raise ValueError("id2word has no words, or has an id below 0")
    words = [""] * (1 + max(id2word.keys()))
    for word, term in {str(word): term for term, word in id2word.items()}.items():
        words[term] = "" if UNSTORABLE.search(word) else word
    return words


class Words(dict[int, str]):
    """The words of a model's file, with the parts of gensim's Dictionary that read a model."""

    def __init__(self, words: Iterable[str], model: _core.TopicModel | None = None) -> None:
        """`model` cuts text into these words, with its stems and phrases."""
        super().__init__(enumerate(words))
        self.token2id = {word: term for term, word in self.items()}
        self._model = model

    @classmethod
    def of(cls, model: _core.TopicModel) -> "Words":
        if words := model.words:
            named = (word or f"#{term + 1}" for term, word in enumerate(words))
            return cls(named, model if model.has_text_rules else None)
        return cls(map(str, range(model.terms)))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_model": self._model and self._model.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._model = state["_model"] and _core.TopicModel.from_bytes(state["_model"])

    @property
    def id2token(self) -> dict[int, str]:
        return self

    def doc2bow(self, document: Iterable[str]) -> list[tuple[int, int]]:
        if self._model is not None:
            return self._model.count(document if isinstance(document, str) else " ".join(document))
        if isinstance(document, str):
            raise TypeError("doc2bow takes a list of words, not one string")
        known = (self.token2id[word] for word in document if word in self.token2id)
        return sorted(Counter(known).items())
