"""The topics of lda-train with no flag but --topics: coherent, stable, and still quick.

The peers have their defaults, with 1,000 sweeps for tomotopy, and all get the terms that lda-corpus
keeps. Figures are means of three seeds. Coherence is gensim's, on the top 10 words and the training
text, and must reach the best peer's. Two seeds' topics are matched one to one. The constants of the
spectral start were chosen on these corpora.
"""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmark import lda_texts
from benchmark.harness import Bench, Row, Workload, capture, run
from benchmark.lda import describe_perplexities, real_corpus
from benchmark.lda_rivals import RIVALS, TOP, Outcome, remembered, tomotopy
from benchmark.lda_texts import Texts

SEEDS = (1, 2, 3)
WINDOW = 110
LEAST_SHARED = 7
RANDOM_START = ("--start", "random", "--alpha", "0.1")


@dataclass(frozen=True)
class Runs:
    outcomes: list[Outcome]
    perplexity: float

    @property
    def seconds(self) -> float:
        return statistics.median(outcome.seconds for outcome in self.outcomes)

    def shared_words(self) -> float:
        """Of a topic's top words, with the topics of each two seeds matched one to one."""
        means = []
        for one, other in itertools.combinations((x.top_words for x in self.outcomes), 2):
            shared = np.array([[len({*a} & {*b}) for b in other] for a in one])
            means.append(shared[linear_sum_assignment(shared, maximize=True)].mean())
        return float(np.mean(means))


def ours(bench: Bench, texts: Texts, flags: Sequence[str] = ()) -> Runs:
    model, outcomes, scores = bench.work / "quality.lda", [], []
    for seed in SEEDS:
        settings = f"--topics {texts.topics} --seed {seed} -j 1 -q".split()
        seconds = run(["lda-train", texts.corpus.matrix, *settings, *flags, "-o", model])
        lines = capture(["lda-topics", model, "--top", TOP]).stdout.decode().splitlines()
        outcomes.append(Outcome("Latent", seconds, [x.split("\t")[2].split() for x in lines]))
        scores.append(texts.corpus.score_file(model) if texts.has_test else 0)
    return Runs(outcomes, statistics.mean(scores))


def coherence(texts: Texts, trainers: Sequence[list[Outcome]], measure: str) -> list[float]:
    """Each trainer's mean, by gensim. For c_v, the text is cut into pieces of one window."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    documents = texts.documents
    if measure == "c_v":
        documents = [x[i : i + WINDOW] for x in documents for i in range(0, len(x), WINDOW)]
    dictionary = Dictionary(documents)
    topics = [
        [word for word in top if word in dictionary.token2id]
        for outcome in itertools.chain(*trainers)
        for top in outcome.top_words
    ]
    model = CoherenceModel(
        topics=topics, texts=documents, dictionary=dictionary, coherence=measure, processes=2
    )
    return list(np.reshape(model.get_coherence_per_topic(), (len(trainers), -1)).mean(axis=1))


def beside_rivals(bench: Bench, texts: Texts, mine: Runs) -> Iterator[Row]:
    rivals = [[remembered(rival, bench, texts, seed) for seed in SEEDS] for rival in RIVALS]
    verdicts, agrees = [], True
    for name, measure in ("c_v", "c_v"), ("NPMI", "c_npmi"):
        own, *others = coherence(texts, [mine.outcomes, *rivals], measure)
        best = int(np.argmax(others))
        verdicts.append(f"{name} {own:.3f} against {others[best]:.3f} ({rivals[best][0].trainer})")
        agrees &= own >= others[best]
    for rival in RIVALS:
        timed, target = rival(bench, texts, SEEDS[0]), 10 if rival is tomotopy else None
        answer = "; ".join(verdicts)
        yield Row("", timed.trainer, 1, mine.seconds, timed.seconds, target, answer, agrees)


def beside_random_start(bench: Bench, texts: Texts, mine: Runs) -> Row:
    random = ours(bench, texts, RANDOM_START)
    shared = f"seeds share {mine.shared_words():.1f} top words against {random.shared_words():.1f}"
    return Row(
        case="seeds",
        peer="our random start",
        threads=1,
        our_seconds=mine.seconds,
        peer_seconds=random.seconds,
        target=None,
        answer=f"{shared}; {describe_perplexities(mine.perplexity, random.perplexity)}",
        agrees=mine.shared_words() >= LEAST_SHARED and mine.perplexity <= random.perplexity,
    )


def quality(name: str) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        texts = lda_texts.load(bench, name)
        mine = ours(bench, texts)
        if name in ("reuters", "reuters-100", "headlines", "addresses"):
            yield from beside_rivals(bench, texts, mine)
        if texts.has_test:
            yield beside_random_start(bench, texts, mine)

    return workload


def of_matrix(bench: Bench) -> Iterator[Row]:
    texts = Texts(real_corpus(bench, "reuters"), topics=50, words=[], documents=[], has_test=True)
    yield beside_random_start(bench, texts, ours(bench, texts))


WORKLOADS: dict[str, Workload] = {f"topics-{name}": quality(name) for name in lda_texts.SOURCES}
WORKLOADS["topics-matrix"] = of_matrix
