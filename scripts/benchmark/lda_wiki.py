"""Draws a corpus of Wikipedia's shape from planted topics.

It has 100,000 terms with Zipf frequencies, and log-normal lengths with about 200 distinct terms a
document. The topics are the same for every seed, so that another seed gives a test set.
"""

import bz2
import io
import os
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

TERMS = 100_000
TOPICS = 100
MEDIAN_TOKENS = 138
DOCUMENTS_AT_ONCE = 5000


@cache
def cumulative_topics() -> NDArray[np.float64]:
    """Each term's Zipf frequency, shared unevenly among the topics."""
    rng = np.random.default_rng(0)
    frequencies = 1 / (rng.permutation(TERMS) + 50)
    topics = np.cumsum(frequencies * rng.gamma(0.1, size=(TOPICS, TERMS)), axis=1)
    return np.asarray(topics / topics[:, -1:])


def draw(
    topics: NDArray[np.float64], documents: int, rng: np.random.Generator
) -> scipy.sparse.csr_matrix:
    lengths = np.ceil(rng.lognormal(np.log(MEDIAN_TOKENS), 1, documents)).astype(np.int64)
    tokens = rng.multinomial(lengths, rng.dirichlet(np.full(TOPICS, 0.05), documents))
    rows = [np.repeat(np.arange(documents), counts) for counts in tokens.T]
    columns = [np.searchsorted(topics[k], rng.random(len(rows[k]))) for k in range(TOPICS)]
    positions = (np.concatenate(rows), np.concatenate(columns))
    ones = np.ones(lengths.sum(), dtype=np.int64)
    return scipy.sparse.csr_matrix((ones, positions), shape=(documents, TERMS))


def write_corpus(path: Path, documents: int, seed: int) -> None:
    """Writes the one form that gensim reads: `real`, in order of documents."""
    topics, rng = cumulative_topics(), np.random.default_rng(seed)
    sizes = np.diff([*range(0, documents, DOCUMENTS_AT_ONCE), documents])
    counts = scipy.sparse.vstack([draw(topics, size, rng) for size in sizes])
    with tempfile.TemporaryFile(dir=path.parent) as integers, path.open("wb") as corpus:
        scipy.io.mmwrite(integers, counts)
        integers.seek(0)
        corpus.write(integers.readline().replace(b"integer", b"real"))
        shutil.copyfileobj(integers, corpus)


def packed_entries(first: int) -> tuple[bytes, int]:
    """The lines of the documents from `first` on as a bzip2 stream, and their number."""
    counts = draw(cumulative_topics(), DOCUMENTS_AT_ONCE, np.random.default_rng([1, first])).tocoo()
    shape = (first + DOCUMENTS_AT_ONCE, TERMS)
    text = io.BytesIO()
    scipy.io.mmwrite(
        text, scipy.sparse.coo_matrix((counts.data, (counts.row + first, counts.col)), shape)
    )
    lines = text.getvalue().partition(b" %d %d\n" % (TERMS, counts.nnz))[2]
    return bz2.compress(lines), counts.nnz


def write_packed_corpus(path: Path, documents: int) -> None:
    """For a corpus that is too large for memory. It has many streams, as Wikipedia's dumps do."""
    entries = 0
    with tempfile.TemporaryFile(dir=path.parent) as body, path.open("wb") as corpus:
        with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for stream, count in pool.map(packed_entries, range(0, documents, DOCUMENTS_AT_ONCE)):
                body.write(stream)
                entries += count
        header = f"%%MatrixMarket matrix coordinate real general\n{documents} {TERMS} {entries}\n"
        corpus.write(bz2.compress(header.encode()))
        body.seek(0)
        shutil.copyfileobj(body, corpus)


def write_words(path: Path) -> None:
    path.write_text("1\n" + "".join(f"{term}\tw{term}\t1\n" for term in range(TERMS)))
