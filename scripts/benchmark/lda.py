"""Training 100 topics from a .mm.bz2, beside gensim's LdaMulticore; both as whole processes."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

from benchmark.harness import Bench, Row, Workload, process, run

Floats = NDArray[np.float64]

TOPICS = 100
THREADS = 2

GENSIM = """
import sys
import numpy
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import LdaMulticore
corpus, words, topics, passes, workers, output = sys.argv[1:]
model = LdaMulticore(MmCorpus(corpus), int(topics), Dictionary.load_from_text(words),
                     workers=int(workers), passes=int(passes), eval_every=None, random_state=0)
numpy.save(output, model.get_topics())
"""


def completion_perplexity(topics: Floats, test: scipy.sparse.coo_matrix) -> float:
    """How well half of each test document predicts its other half; lower is better.

    `topics` is topics by terms, from any trainer. A seeded coin decides which tokens are shown.
    Each document's mix is fitted to those in 50 steps of EM, with a prior worth five tokens.
    A thousandth of each topic is made uniform, so that no term is impossible.
    """
    topic_count, terms = topics.shape
    smoothed = 0.999 * topics / topics.sum(axis=1)[:, None] + 0.001 / terms
    tokens = test.data.astype(np.int64)
    shown = np.random.RandomState(0).binomial(tokens, 0.5)
    hidden = tokens - shown

    order = np.argsort(test.row, kind="stable")
    log_likelihood = 0.0
    for entries in np.split(order, np.flatnonzero(np.diff(test.row[order])) + 1):
        columns = smoothed[:, test.col[entries]]
        mix = np.full(topic_count, 1 / topic_count)
        for _ in range(50):
            counts = mix * (columns @ (shown[entries] / (mix @ columns))) + 5 / topic_count
            mix = counts / counts.sum()
        log_likelihood += hidden[entries] @ np.log(mix @ columns)
    return float(np.exp(-log_likelihood / hidden.sum()))


def read_topics(model: Path) -> Floats:
    matrix = model.with_suffix(".mtx")
    run(["lda-topics", model, "--matrix", "-o", matrix])
    return np.asarray(scipy.io.mmread(matrix), dtype=np.float64)


def training(name: str, passes: int, target: float | None = None) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        corpus = bench.data(f"{name}-train.mm.bz2")
        words = bench.data(f"{name}_wordids.txt")
        test = scipy.sparse.coo_matrix(scipy.io.mmread(bench.data(f"{name}-test.mm.bz2")))
        model = bench.work / f"{name}.lda"
        peer_topics = bench.work / f"{name}-gensim.npy"

        flags = f"--topics {TOPICS} --passes {passes} -j {THREADS}".split()
        our_seconds, peer_seconds = bench.race(
            process(["lda-train", corpus, "--vocab", words, *flags, "-o", model]),
            process(
                [sys.executable, "-c", GENSIM, corpus, words, TOPICS, passes, THREADS, peer_topics]
            ),
        )
        ours = completion_perplexity(read_topics(model), test)
        theirs = completion_perplexity(np.load(peer_topics).astype(np.float64), test)
        yield Row(
            workload=name,
            peer="gensim LdaMulticore",
            threads=THREADS,
            our_seconds=our_seconds,
            peer_seconds=peer_seconds,
            target=target,
            answer=f"perplexity {ours:,.0f} against {theirs:,.0f}",
            agrees=ours <= theirs,
        )

    return workload


WORKLOADS = {
    "reuters": training("reuters", passes=10, target=10),
    "gcide": training("gcide", passes=5),
}
