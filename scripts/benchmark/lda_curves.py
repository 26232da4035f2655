"""Perplexity against time for every trainer, and the time that each takes to reach gensim's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmark import gibbs
from benchmark.harness import Bench, Command, Row, Workload, run
from benchmark.lda import THREADS, TOPICS, Corpus, read_topics, real_corpus

Point = tuple[float, float]
"""Seconds and perplexity."""

GENSIM = "gensim LdaMulticore"
GIBBS = "Latent, gibbs"
VARIATIONAL = "Latent, vb"


def measure(bench: Bench, corpus: Corpus) -> dict[str, list[Point]]:
    """Each point is a run of its own, except that tomotopy goes on from one to the next."""
    model, topics = bench.work / "curve.lda", bench.work / "curve.npy"

    def latent(command: Callable[[int], Command], lengths: list[int]) -> list[Point]:
        return [(run(command(n)), corpus.score(read_topics(model))) for n in lengths]

    def gensim(passes: int) -> Point:
        seconds = run(replace(corpus, passes=passes).gensim(topics, eta=0.1))
        return seconds, corpus.score(np.load(topics).astype(np.float64))

    def mallet(sweeps: int) -> Point:
        seconds, found = gibbs.mallet(bench, corpus, sweeps)
        return seconds, corpus.score(found)

    def tomotopy() -> Iterator[Point]:
        peer, seconds = gibbs.Tomotopy(corpus, TOPICS, THREADS), 0.0
        for more in (5, 15, 30, 150):
            seconds += peer.sweep(more)
            yield seconds, corpus.score(peer.topics())

    return {
        GIBBS: latent(
            lambda n: gibbs.ours(corpus.matrix, model, TOPICS, THREADS, n), [1, 3, 8, 20, 50, 200]
        ),
        VARIATIONAL: latent(lambda n: replace(corpus, passes=n).ours(model), [1, 3, 10, 30]),
        GENSIM: [gensim(passes) for passes in (1, corpus.passes)],
        "tomotopy": list(tomotopy()),
        "MALLET": [mallet(sweeps) for sweeps in (10, 40, 200)],
    }


def plot(curves: dict[str, list[Point]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, points), marker in zip(curves.items(), "osD^v", strict=True):
        axes.plot(*zip(*points, strict=True), marker=marker, label=name)
    axes.set(xscale="log", xlabel="Seconds", ylabel="Held-out perplexity (lower is better)")
    axes.set_title(f"gcide, {TOPICS} topics, {THREADS} threads")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "latent"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def curves_on_gcide(bench: Bench) -> Iterator[Row]:
    curves = measure(bench, real_corpus(bench, "gcide"))
    plot(curves, bench.work / "perplexity.svg")
    gensim_seconds, goal = curves[GENSIM][-1]
    for name in (GIBBS, VARIATIONAL):
        seconds, reached = next((p for p in curves[name] if p[1] <= goal), curves[name][-1])
        answer = f"perplexity {reached:,.0f} against {goal:,.0f}"
        yield Row(
            f"gcide; {name}",
            GENSIM,
            THREADS,
            seconds,
            gensim_seconds,
            None,
            answer,
            reached <= goal,
        )


WORKLOADS: dict[str, Workload] = {"lda-curves": curves_on_gcide}
