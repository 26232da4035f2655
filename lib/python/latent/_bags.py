"""gensim's corpora and dictionaries, without gensim."""

import itertools
import os
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from latent import _core

Bag: TypeAlias = Iterable[tuple[int, float]]
Bags: TypeAlias = Iterable[Bag]


def matrix_path(corpus: object) -> str | None:
    """The local file of an MmCorpus. A subclass may yield other documents than its file has."""
    if type(corpus) is not getattr(sys.modules.get("gensim.corpora"), "MmCorpus", None):
        return None
    path = getattr(corpus, "input", None)
    return path if isinstance(path, str) and os.path.isfile(path) else None


def gather(corpus: Bags, job: _core.Job) -> _core.Corpus:
    """Reads the corpus once, into the engine's spool."""
    if hasattr(corpus, "tocsr"):
        raise TypeError("a sparse matrix is for LatentDirichletAllocation, or for Sparse2Corpus")
    path = matrix_path(corpus)
    return _core.Corpus.read(path, job) if path else _core.Corpus.from_bags(corpus)


def peek(given: Iterable[Any]) -> tuple[bool, Iterable[Any]]:
    """Whether `given` is a corpus and not one bag, and its items with none used up."""
    items = iter(given)
    head = list(itertools.islice(items, 1))
    whole = itertools.chain(head, items) if items is given else given
    if not head:
        return not isinstance(given, list | tuple), whole
    # A bag opens with a pair of numbers, and a corpus with a bag.
    is_pair = hasattr(head[0], "__len__") and len(head[0]) == 2
    return not is_pair or hasattr(next(iter(head[0])), "__len__"), whole


def storable_words(id2word: Mapping[int, Any]) -> list[str]:
    """The word of each id. A model's file has none for a gap, or for one with a line break."""
    if not id2word:
        raise ValueError("id2word has no words")
    words = [""] * (1 + max(id2word.keys()))
    for term, word in id2word.items():
        words[term] = "" if "\n" in str(word) else str(word)
    return words


class Words(dict[int, str]):
    """The words of a model's file, with the parts of gensim's Dictionary that read a model."""

    def __init__(self, words: Iterable[str]) -> None:
        super().__init__(enumerate(words))
        self.token2id = {word: term for term, word in self.items()}

    @property
    def id2token(self) -> dict[int, str]:
        return self

    def doc2bow(self, document: Iterable[str]) -> list[tuple[int, int]]:
        if isinstance(document, str):
            raise TypeError("doc2bow takes a list of words, not one string")
        known = (self.token2id[word] for word in document if word in self.token2id)
        return sorted(Counter(known).items())
