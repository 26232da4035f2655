"""The jobs that the README quotes, and the rows that stand for each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmark.harness import Row
from benchmark.results import Results


def against_fastest(rows: Iterable[Row]) -> list[Row]:
    """For each case and number of threads, the row against the fastest peer, unless it is brief."""
    fastest: dict[tuple[str, int], Row] = {}
    for row in (row for row in rows if row.is_against_peer):
        key = row.case, row.threads
        fastest[key] = min(row, fastest.get(key, row), key=lambda each: each.ratio)
    return [row for row in fastest.values() if not row.is_brief]


@dataclass(frozen=True)
class Headline:
    job: str
    answer: str
    workloads: Sequence[str]
    threads: Sequence[int]
    cases: Sequence[str] = ("",)

    def rows(self, results: Results) -> list[Row]:
        return [
            row
            for name in self.workloads
            if name in results
            for row in against_fastest(results[name].rows)
            if row.case in self.cases and row.threads in self.threads
        ]

    def holds(self, results: Results) -> bool:
        """Any row may carry a check that the answer rests on, whether it is quoted or not."""
        measured = (results[name] for name in self.workloads if name in results)
        return all(row.agrees for result in measured for row in result.rows)


HEADLINES = [
    Headline(
        "`ft-predict --prob` on documents, with three kinds of model",
        "fastText's labels",
        ["manuals", "quality-longer", "lid176-longer"],
        threads=[1],
        cases=["`--prob`"],
    ),
    Headline(
        "`ft-filter` on 32 shards, by language and quality",
        "The same documents",
        ["filter"],
        threads=[2],
    ),
    Headline(
        "`ft-train` for language identification, with `softmax` and `hs`",
        "P@1 at most 0.003 below fastText's",
        ["train-glot", "train-manuals", "train-manuals-hs"],
        threads=[2],
    ),
    Headline(
        "`lda-train` at gensim's settings, on real and generated corpora",
        "Lower perplexity",
        ["reuters", "gcide", "wiki-shaped", "wiki-shaped-bz2"],
        threads=[2],
        cases=["alike"],
    ),
    Headline(
        "`lda-train` with no flag but `--topics`, on news",
        "Topics as coherent as the best peer's, or more",
        ["topics-reuters", "topics-reuters-100", "topics-headlines"],
        threads=[1],
    ),
    Headline(
        "`lda-train` with no flag but `--topics`, on long speeches",
        "Topics as coherent as the best peer's, or more",
        ["topics-addresses"],
        threads=[1],
    ),
    Headline(
        "`lda-train --algorithm gibbs`, 100 and 1,000 topics",
        "MALLET's perplexity",
        [f"gibbs-{name}-{topics}" for name in ("reuters", "gcide") for topics in (100, 1000)],
        threads=[2],
    ),
    Headline(
        "`lda-select`, 13 models and their scores",
        "c_v as gensim computes it",
        ["select"],
        threads=[2],
    ),
    Headline(
        "`lda-corpus` on a dump generated from Wikipedia's pages",
        "99% of gensim's words",
        ["make-wiki"],
        threads=[2],
    ),
    Headline(
        "`hmm-viterbi` on chunk files, dense models of 2 to 256 states",
        "An optimal path",
        [f"viterbi-{states}" for states in (2, 8, 16, 64, 256)],
        threads=[1],
    ),
    Headline(
        "`hmm-train`, dense models of 2 to 256 states",
        "The same fit",
        [f"baum-welch-{states}" for states in (2, 8, 16, 64, 256)],
        threads=[1],
    ),
    Headline(
        "Both, on Gaussian or Poisson measurements",
        "The same path and fit",
        ["gaussian-3", "gaussian-8", "gaussian-8-full", "gaussian-32", "poisson-4"],
        threads=[1],
        cases=["decoding", "training"],
    ),
]
QUOTED = [name for headline in HEADLINES for name in headline.workloads]
