"""The top words that other trainers find with their defaults, on one thread."""

import json
import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import scipy.io
from threadpoolctl import threadpool_limits

from benchmark import peers
from benchmark.gibbs import documents_of
from benchmark.harness import Bench, Call, run
from benchmark.lda_texts import Texts

TOP = 10
SWEEPS = 1000


@dataclass(frozen=True)
class Outcome:
    trainer: str
    seconds: float
    top_words: list[list[str]]


def tomotopy(_: Bench, texts: Texts, seed: int) -> Outcome:
    name = peers.from_pypi("tomotopy")
    import tomotopy

    warnings.filterwarnings("ignore", "The training result may differ")
    model = tomotopy.LDAModel(k=texts.topics, seed=seed)
    for tokens in documents_of(texts.corpus):
        model.add_doc(tokens)
    seconds = Call(lambda: model.train(SWEEPS, workers=1))()
    tops = [model.get_topic_words(k, TOP) for k in range(texts.topics)]
    return Outcome(name, seconds, [[texts.words[int(term)] for term, _ in top] for top in tops])


def mallet(bench: Bench, texts: Texts, seed: int) -> Outcome:
    program, keys = peers.mallet(bench), bench.work / "mallet-keys.txt"
    imported = peers.mallet_corpus(bench, f"texts-{texts.corpus.name}", documents_of(texts.corpus))
    flags = f"--num-topics {texts.topics} --random-seed {seed} --show-topics-interval 0".split()
    files = ["--input", str(imported), "--output-topic-keys", str(keys)]
    seconds = run([*program.command, "train-topics", *flags, *files], stderr=bench.work / "log")
    tops = [line.split("\t")[2].split()[:TOP] for line in keys.read_text().splitlines()]
    return Outcome(program.name, seconds, [[texts.words[int(x)] for x in top] for top in tops])


def scikit_learn(_: Bench, texts: Texts, seed: int) -> Outcome:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(texts.topics, random_state=seed)
    counts = scipy.io.mmread(texts.corpus.matrix).tocsr()
    with threadpool_limits(1):
        seconds = Call(lambda: model.fit(counts))()
    tops = np.argsort(-model.components_, axis=1)[:, :TOP]
    words = [[texts.words[term] for term in top] for top in tops]
    return Outcome(peers.library("scikit-learn"), seconds, words)


Rival = Callable[[Bench, Texts, int], Outcome]
RIVALS: list[Rival] = [tomotopy, mallet, scikit_learn]


def remembered(rival: Rival, bench: Bench, texts: Texts, seed: int) -> Outcome:
    """A seed fixes the words, so they are kept. The seconds are of that earlier run."""

    def save(path: Path) -> None:
        path.write_text(json.dumps(asdict(rival(bench, texts, seed))))

    path = bench.prepared(f"topics-{texts.corpus.name}-{rival.__name__}-{seed}.json", save)
    return Outcome(**json.loads(path.read_text()))
