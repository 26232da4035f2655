"""Gibbs sampling beside tomotopy for speed, and beside MALLET for the quality of its topics."""

import shutil
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from benchmark.harness import Bench, Command, MissingData, Row, Workload, process, run
from benchmark.lda import THREADS, TOPICS, Corpus, Floats, read_topics, real_corpus, wiki

SWEEPS = 200
ALPHA = 0.05
ETA = 0.01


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
        start = time.perf_counter()
        self.model.train(sweeps, workers=self.threads)
        return time.perf_counter() - start

    def topics(self) -> Floats:
        topics = np.zeros((self.model.k, self.terms))
        columns = [int(word) for word in self.model.used_vocabs]
        for k in range(self.model.k):
            topics[k, columns] = self.model.get_topic_word_dist(k)
        return topics


def mallet(bench: Bench, corpus: Corpus, sweeps: int) -> tuple[float, Floats]:
    """The seconds that train-topics takes, on a corpus imported beforehand, and its topics."""
    if shutil.which("mallet") is None:
        raise MissingData("MALLET's `mallet` on the PATH")

    def import_corpus(path: Path) -> None:
        text = path.with_suffix(".txt")
        text.write_text("".join(f"0 0 {' '.join(tokens)}\n" for tokens in documents_of(corpus)))
        flags = ["--keep-sequence", "--token-regex", "[0-9]+"]
        run(["mallet", "import-file", "--input", text, *flags, "--output", path])

    counts = bench.work / "mallet-counts.txt"
    flags = f"""--num-topics {TOPICS} --num-iterations {sweeps} --num-threads {THREADS}
        --alpha {ALPHA * TOPICS} --beta {ETA} --random-seed 1 --show-topics-interval 0"""
    imported = bench.prepared(f"{corpus.name}.mallet", import_corpus)
    files: Command = ["--input", imported, "--word-topic-counts-file", counts]
    seconds = run(["mallet", "train-topics", *flags.split(), *files], stderr=bench.work / "log")
    topics = np.full((TOPICS, scipy.io.mminfo(corpus.matrix)[1]), ETA)
    for line in counts.read_text().splitlines():
        _, term, *cells = line.split()
        for topic, count in (cell.split(":") for cell in cells):
            topics[int(topic), int(term)] += int(count)
    return seconds, topics


def beside_tomotopy(
    bench: Bench, corpus: Corpus, topics: int, target: float, peer_sweeps: int, alpha: float = ALPHA
) -> Iterator[Row]:
    """tomotopy weighs every topic for every token, so all its sweeps take about the same time."""
    tokens = scipy.io.mmread(corpus.matrix).sum()
    models = [bench.work / f"gibbs-{threads}.lda" for threads in (1, THREADS)]

    def peer(threads: int) -> float:
        return Tomotopy(corpus, topics, threads, alpha).sweep(peer_sweeps) * SWEEPS / peer_sweeps

    for threads, model in zip((1, THREADS), models, strict=True):
        mine, theirs = bench.race(
            process(ours(corpus.matrix, model, topics, threads, alpha=alpha)),
            partial(peer, threads),
        )
        rates = [f"{tokens * SWEEPS / seconds / 1e6:.3g}" for seconds in (mine, theirs)]
        yield Row(
            workload=f"{corpus.name} --topics {topics} --alpha {alpha}",
            peer="tomotopy" if peer_sweeps == SWEEPS else f"tomotopy, from {peer_sweeps} sweeps",
            threads=threads,
            our_seconds=mine,
            peer_seconds=theirs,
            target=target,
            answer=f"{rates[0]} million tokens/s against {rates[1]}"
            + ("; the bytes of one thread" if threads > 1 else ""),
            agrees=model.read_bytes() == models[0].read_bytes(),
        )


def speed(
    name: str, topics: int, target: float, peer_sweeps: int, alpha: float = ALPHA
) -> Workload:
    return lambda bench: beside_tomotopy(
        bench, real_corpus(bench, name), topics, target, peer_sweeps, alpha
    )


def long_documents(bench: Bench) -> Iterator[Row]:
    return beside_tomotopy(bench, wiki(bench, 35_000), topics=1000, target=6, peer_sweeps=5)


def quality(bench: Bench) -> Iterator[Row]:
    model = bench.work / "gibbs.lda"
    for corpus in (real_corpus(bench, "reuters"), real_corpus(bench, "gcide")):
        peer_seconds, peer_topics = mallet(bench, corpus, SWEEPS)
        seconds = run(ours(corpus.matrix, model, TOPICS, THREADS))
        mine, theirs = corpus.score(read_topics(model)), corpus.score(peer_topics)
        answer = f"perplexity {mine:,.0f} against {theirs:,.0f}"
        yield Row(
            corpus.name,
            "MALLET",
            THREADS,
            seconds,
            peer_seconds,
            None,
            answer,
            mine < 1.02 * theirs,
        )


WORKLOADS: dict[str, Workload] = {
    "gibbs-reuters-100": speed("reuters", 100, target=3, peer_sweeps=SWEEPS),
    "gibbs-gcide-100": speed("gcide", 100, target=3, peer_sweeps=SWEEPS),
    "gibbs-reuters-1000": speed("reuters", 1000, target=12, peer_sweeps=20),
    "gibbs-gcide-1000": speed("gcide", 1000, target=12, peer_sweeps=20),
    "gibbs-reuters-1000-default": speed("reuters", 1000, target=12, peer_sweeps=20, alpha=5 / 1000),
    "gibbs-gcide-1000-default": speed("gcide", 1000, target=12, peer_sweeps=20, alpha=5 / 1000),
    "gibbs-wiki-1000": long_documents,
    "gibbs-quality": quality,
}
