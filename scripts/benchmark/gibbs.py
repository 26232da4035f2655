"""Gibbs sampling beside tomotopy, and beside the sparse samplers of MALLET and topica.

Ours is the whole process, and tomotopy is timed on its sweeps alone. It weighs every topic for
every token, so its rate hardly changes, and with 1,000 topics its time is scaled up from the first
sweeps. Our time follows the topics that a document has, and so grows with alpha; the `-default`
workloads have our default alpha. MALLET's model is its last sweep, and ours the mean of ten.
"""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from benchmark import peers
from benchmark.harness import Bench, Call, Command, Row, Workload, figure, process, same_bytes
from benchmark.lda import THREADS, TOPICS, Corpus, Floats, describe_perplexities, real_corpus, wiki

SWEEPS = 200
ALPHA = 0.05
ETA = 0.01
MOST_PERPLEXITY = 1.02
"""Times that of the other side."""


def ours(
    matrix: Path,
    model: Path,
    topics: int,
    threads: int | None,
    sweeps: int = SWEEPS,
    alpha: float = ALPHA,
) -> Command:
    flags = f"--algorithm gibbs --topics {topics} --sweeps {sweeps} --alpha {alpha} --eta {ETA}"
    flags += "" if threads is None else f" -j {threads}"
    return ["lda-train", matrix, *flags.split(), "-q", "-o", model]


def documents_of(corpus: Corpus) -> Iterator[list[str]]:
    """The tokens of each document that has any, named by their terms' numbers."""
    matrix = scipy.sparse.csr_matrix(scipy.io.mmread(corpus.matrix))
    for begin, end in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        terms = np.repeat(matrix.indices[begin:end], matrix.data[begin:end].astype(np.int64))
        if terms.size > 0:
            yield terms.astype(str).tolist()


class Tomotopy:
    """Timed on its sweeps alone, with the documents in memory and the priors fixed."""

    def __init__(self, corpus: Corpus, topics: int, threads: int, alpha: float = ALPHA) -> None:
        import tomotopy

        warnings.filterwarnings("ignore", "The training result may differ")
        self.terms = scipy.io.mminfo(corpus.matrix)[1]
        self.threads = threads
        self.model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=ETA, seed=0)
        self.model.optim_interval = 0
        for tokens in documents_of(corpus):
            self.model.add_doc(tokens)
        self.model.train(0, workers=threads)

    def sweep(self, sweeps: int) -> float:
        return Call(lambda: self.model.train(sweeps, workers=self.threads))()

    def topics(self) -> Floats:
        topics = np.zeros((self.model.k, self.terms))
        columns = [int(word) for word in self.model.used_vocabs]
        for k in range(self.model.k):
            topics[k, columns] = self.model.get_topic_word_dist(k)
        return topics


class Mallet:
    """Timed on train-topics, with the corpus imported beforehand."""

    def __init__(self, bench: Bench, corpus: Corpus, sweeps: int, topics: int = TOPICS) -> None:
        program = peers.mallet(bench)
        self.name = program.name
        self.shape = topics, scipy.io.mminfo(corpus.matrix)[1]
        self.counts = bench.work / "mallet-counts.txt"
        flags = f"""--num-topics {topics} --num-iterations {sweeps} --num-threads {THREADS}
            --alpha {ALPHA * topics} --beta {ETA} --random-seed 1 --show-topics-interval 0"""
        imported = peers.mallet_corpus(bench, corpus.name, documents_of(corpus))
        files: Command = ["--input", imported, "--word-topic-counts-file", self.counts]
        command = [*program.command, "train-topics", *flags.split(), *files]
        self.train = process(command, stderr=bench.work / "log")

    def topics(self) -> Floats:
        topics = np.full(self.shape, ETA)
        for line in self.counts.read_text().splitlines():
            _, term, *cells = line.split()
            for topic, count in (cell.split(":") for cell in cells):
                topics[int(topic), int(term)] += int(count)
        return topics


class Topica:
    """Timed on its fit alone, with its default sampler and the priors fixed."""

    def __init__(self, corpus: Corpus, topics: int) -> None:
        self.name = peers.from_pypi("topica")
        import topica

        self.shape = topics, scipy.io.mminfo(corpus.matrix)[1]
        self.documents = topica.Corpus.from_documents(list(documents_of(corpus)))
        self.model = topica.LDA(
            topics, alpha_sum=ALPHA * topics, beta=ETA, optimize_interval=0, num_threads=THREADS
        )
        fit = partial(self.model.fit, num_samples=1, sample_interval=1, keep_theta_draws=False)
        self.train = Call(lambda: fit(self.documents, iters=SWEEPS))

    def topics(self) -> Floats:
        topics = np.zeros(self.shape)
        topics[:, [int(word) for word in self.model.vocabulary]] = self.model.topic_word
        return topics


def speed(
    name: str, topics: int, target: float, peer_sweeps: int, alpha: float = ALPHA
) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        corpus = wiki(bench, 35_000) if name == "wiki" else real_corpus(bench, name)
        peer = peers.from_pypi("tomotopy")
        millions = SWEEPS * scipy.io.mmread(corpus.matrix).sum() / 1e6
        models = {threads: bench.work / f"gibbs-{threads}.lda" for threads in (1, THREADS)}

        def tomotopy(threads: int) -> float:
            return (
                Tomotopy(corpus, topics, threads, alpha).sweep(peer_sweeps) / peer_sweeps * SWEEPS
            )

        seconds = {
            threads: bench.race(
                process(ours(corpus.matrix, model, topics, threads, alpha=alpha)),
                partial(tomotopy, threads),
            )
            for threads, model in models.items()
        }
        same = "identical bytes on 1 and 2 threads", same_bytes(*models.values())
        for threads, (mine, theirs) in seconds.items():
            rates = (
                f"{figure(millions / mine)} million tokens/s against {figure(millions / theirs)}"
            )
            yield Row("", peer, threads, mine, theirs, target, *same, rates)
        if name == "wiki" or alpha != ALPHA:
            return
        perplexity = corpus.score_file(models[THREADS])
        for sparse in Mallet(bench, corpus, SWEEPS, topics), Topica(corpus, topics):
            (taken,) = bench.race(sparse.train)
            other = corpus.score(sparse.topics())
            verdict = describe_perplexities(perplexity, other), perplexity < MOST_PERPLEXITY * other
            yield Row("", sparse.name, THREADS, seconds[THREADS][0], taken, None, *verdict)

    return workload


WORKLOADS: dict[str, Workload] = {
    "gibbs-reuters-100": speed("reuters", 100, target=5, peer_sweeps=SWEEPS),
    "gibbs-gcide-100": speed("gcide", 100, target=5, peer_sweeps=SWEEPS),
    "gibbs-reuters-1000": speed("reuters", 1000, target=14, peer_sweeps=20),
    "gibbs-gcide-1000": speed("gcide", 1000, target=14, peer_sweeps=20),
    "gibbs-reuters-1000-default": speed("reuters", 1000, target=12, peer_sweeps=20, alpha=5 / 1000),
    "gibbs-gcide-1000-default": speed("gcide", 1000, target=12, peer_sweeps=20, alpha=5 / 1000),
    "gibbs-wiki-1000": speed("wiki", 1000, target=6, peer_sweeps=5),
}
