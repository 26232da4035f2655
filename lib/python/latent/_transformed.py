"""The lazy corpus of answers that gensim's `model[corpus]` returns."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent import _bags, _core

if TYPE_CHECKING:
    from latent._gensim import LdaMulticore

DOCUMENTS_AT_ONCE = 2048


@dataclass(frozen=True)
class TransformedCorpus:
    """The topics of each document, found batch by batch as they are read."""

    obj: "LdaMulticore"
    corpus: Any
    floor: float
    phi_floor: float | None
    """Set if each word's topics are wanted too."""

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, place: int | slice | ArrayLike) -> Any:
        if not isinstance(place, int | np.integer):
            return TransformedCorpus(self.obj, self.corpus[place], self.floor, self.phi_floor)
        return next(self._answer([self.corpus[place]], _core.Job(1)))

    def __iter__(self) -> Iterator[Any]:
        job = self.obj._job()
        if _bags.matrix_path(self.corpus) and self.phi_floor is None:
            documents = _bags.gather(self.corpus, job)
            for first in range(0, documents.documents, DOCUMENTS_AT_ONCE):
                yield from self._shares(documents, job, first)
            return
        # A corpus may yield one list again and again, refilled.
        bags = map(list, self.corpus)
        while batch := list(itertools.islice(bags, DOCUMENTS_AT_ONCE)):
            yield from self._answer(batch, job)

    def _shares(self, documents: _core.Corpus, job: _core.Job, first: int = 0) -> Iterator[Any]:
        gamma = self.obj.state.model.gamma(documents, job, first, DOCUMENTS_AT_ONCE)
        for row in np.asarray(gamma / gamma.sum(axis=1, keepdims=True), self.obj.dtype):
            yield at_least(row, self.floor)

    def _answer(self, batch: list[Any], job: _core.Job) -> Iterator[Any]:
        bags = [bag if isinstance(bag, list) else list(bag) for bag in batch]
        for bag, topics in zip(bags, self._shares(_core.Corpus.from_bags(bags), job), strict=True):
            if self.phi_floor is None:
                yield topics
                continue
            terms, tokens = self.obj.state.model.assign(bag)
            rows = dict(zip(terms, np.asarray(tokens, self.obj.dtype), strict=True))
            phis = [
                (term, at_least(rows[term], self.phi_floor) if term in rows else [])
                for term, _ in bag
            ]
            ranked = [
                (term, [topic for topic, _ in sorted(phi, key=lambda pair: -pair[1])])
                for term, phi in phis
            ]
            yield topics, ranked, phis


def at_least(values: NDArray[np.floating[Any]], floor: float) -> list[tuple[int, Any]]:
    places = np.flatnonzero(values >= floor)
    return list(zip(places.tolist(), values[places], strict=True))
