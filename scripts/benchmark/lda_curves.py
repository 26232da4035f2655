"""Perplexity against time for every trainer, and the time that each takes to reach gensim's."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from benchmark import chart, gibbs, peers
from benchmark.harness import Bench, Command, Row, Workload, run
from benchmark.lda import THREADS, TOPICS, Corpus, describe_perplexities, real_corpus

NAME = "lda-curves"
CHART = "perplexity.svg"

Point = tuple[float, float]
"""Seconds and perplexity."""

GENSIM = "gensim LdaMulticore"
GIBBS = "Latent, gibbs"
VARIATIONAL = "Latent, vb"


def measure(bench: Bench, corpus: Corpus) -> dict[str, list[Point]]:
    """Each point is a run of its own, except that tomotopy goes on from one to the next."""
    model, topics = bench.work / "curve.lda", bench.work / "curve.npy"

    def latent(command: Callable[[int], Command], lengths: list[int]) -> list[Point]:
        return [(run(command(n)), corpus.score_file(model)) for n in lengths]

    def gensim(passes: int) -> Point:
        seconds = replace(corpus, passes=passes).gensim(topics, eta=0.1)()
        return seconds, corpus.score_file(topics)

    def mallet(sweeps: int) -> Point:
        peer = gibbs.Mallet(bench, corpus, sweeps)
        return peer.train(), corpus.score(peer.topics())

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


def curves_on_gcide(bench: Bench) -> Iterator[Row]:
    peers.mallet(bench)  # A peer that is missing should be found before minutes are spent.
    peers.from_pypi("tomotopy")
    curves = measure(bench, real_corpus(bench, "gcide"))
    chart.plot_curves(f"gcide, {TOPICS} topics, {THREADS} threads", curves, bench.work / CHART)
    theirs, goal = curves[GENSIM][-1]
    for case, name in ("gibbs", GIBBS), ("vb", VARIATIONAL):
        seconds, reached = next((p for p in curves[name] if p[1] <= goal), curves[name][-1])
        verdict = describe_perplexities(reached, goal), reached <= goal
        peer = peers.library("gensim")
        yield Row(case, peer, THREADS, seconds, theirs, None, *verdict, "One run each")


WORKLOADS: dict[str, Workload] = {NAME: curves_on_gcide}
