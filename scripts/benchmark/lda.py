"""Training 100 topics beside gensim's LdaMulticore, which has the corpus in memory.

"Alike" means gensim's --chunksize 2000 and --iterations 50, with its threshold. Perplexity is by
document completion on held-out documents. On the real corpora, ours is held against the better of
gensim's with eta 1/K and 0.1, and its time is that of 1/K.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmark import corpora, peers
from benchmark.harness import (
    ROOT,
    Bench,
    Command,
    Contestant,
    Row,
    SelfTimed,
    Workload,
    capture,
    growth,
    process,
    run,
    same_bytes,
)
from benchmark.lda_wiki import write_corpus, write_words

Floats = NDArray[np.float64]

TOPICS = 100
THREADS = 2
PASSES = {"reuters": 30, "gcide": 10}
LIKE_GENSIM = "--chunksize 2000 --iterations 50"

GENSIM = """
import sys, time
import numpy
from gensim.corpora import Dictionary, MmCorpus
from gensim.models import LdaMulticore
corpus, words, topics, passes, workers, eta, output = sys.argv[1:]
corpus, words = list(MmCorpus(corpus)), Dictionary.load_from_text(words)
start = time.perf_counter()
model = LdaMulticore(corpus, int(topics), words, workers=int(workers), passes=int(passes),
                     eta=float(eta), eval_every=None, random_state=0)
print(f"{time.perf_counter() - start:.3f} s", file=sys.stderr)
numpy.save(output, model.get_topics())
"""


def describe_perplexities(ours: float, theirs: float) -> str:
    return f"perplexity {ours:,.0f} against {theirs:,.0f}"


@dataclass(frozen=True)
class Corpus:
    name: str
    matrix: Path
    words: Path
    test: Path
    passes: int
    margin: float
    """How far our perplexity must lie below gensim's, as a share of it."""

    def score_file(self, model: Path) -> float:
        """lda-eval's perplexity, of a model of ours or of any trainer's topics as `.npy`."""
        header, row = capture(["lda-eval", model, "--test", self.test]).stdout.splitlines()
        return float(row.split(b"\t")[header.split(b"\t").index(b"perplexity")])

    def score(self, topics: Floats) -> float:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "topics.npy"
            np.save(path, topics)
            return self.score_file(path)

    def ours(self, model: Path, flags: str = "", threads: int = THREADS) -> Command:
        flags += f" --topics {TOPICS} --passes {self.passes} -j {threads} -q"
        return ["lda-train", self.matrix, "--vocab", self.words, *flags.split(), "-o", model]

    def gensim(self, topics: Path, eta: float = 1 / TOPICS) -> Contestant:
        settings: Command = [TOPICS, self.passes, THREADS, eta]
        return SelfTimed([sys.executable, "-c", GENSIM, self.matrix, self.words, *settings, topics])


def beside_gensim(
    bench: Bench, corpus: Corpus, target: float, etas: Sequence[float], others: Sequence[str]
) -> Iterator[Row]:
    """Times gensim's default eta, and compares our perplexity with that of its best."""
    settings = [LIKE_GENSIM, *others]
    models = [bench.work / f"ours-{i}.lda" for i in range(len(settings))]
    outputs = {eta: bench.work / f"gensim-{eta}.npy" for eta in (1 / TOPICS, *etas)}
    seconds = bench.race(
        *(process(corpus.ours(*pair)) for pair in zip(models, settings, strict=True)),
        *(corpus.gensim(path, eta) for eta, path in outputs.items()),
    )
    theirs = min(map(corpus.score_file, outputs.values()))
    for i, flags in enumerate(settings):
        ours = corpus.score_file(models[i])
        yield Row(
            case={LIKE_GENSIM: "alike", "": "defaults"}.get(flags, f"`{flags}`"),
            peer=peers.library("gensim"),
            threads=THREADS,
            our_seconds=seconds[i],
            peer_seconds=seconds[len(settings)],
            target=target if flags == LIKE_GENSIM else None,
            answer=describe_perplexities(ours, theirs),
            agrees=ours <= (1 - corpus.margin) * theirs,
        )


def real_corpus(bench: Bench, name: str) -> Corpus:
    files = (f"{name}-train.mm.bz2", f"{name}_wordids.txt", f"{name}-test.mm.bz2")
    matrix, words, test = (corpora.find(bench, file) for file in files)
    return Corpus(name, matrix, words, test, PASSES[name], margin=0.05)


def training(name: str) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        corpus = real_corpus(bench, name)
        yield from beside_gensim(bench, corpus, target=30, etas=[0.1], others=["", "--async"])

    return workload


def wiki(bench: Bench, documents: int) -> Corpus:
    return Corpus(
        name="wiki",
        matrix=bench.prepared(f"wiki-{documents}.mm", lambda p: write_corpus(p, documents, seed=1)),
        words=bench.prepared("wiki_wordids.txt", write_words),
        test=bench.prepared("wiki-test.mm", lambda p: write_corpus(p, 1000, seed=2)),
        passes=1,
        margin=0,
    )


def packed_wiki(bench: Bench) -> Corpus:
    plain = wiki(bench, 35_000)
    archive = bench.prepared("wiki-35000.mm.bz2", lambda p: run(["bzip2", "-c", plain.matrix], p))
    return replace(plain, matrix=archive)


def wiki_shaped(bench: Bench) -> Iterator[Row]:
    return beside_gensim(bench, wiki(bench, 35_000), target=50, etas=[], others=[""])


def wiki_shaped_bz2(bench: Bench) -> Iterator[Row]:
    return beside_gensim(bench, packed_wiki(bench), target=30, etas=[], others=[""])


def two_threads(bench: Bench) -> Iterator[Row]:
    one, two = bench.work / "one.lda", bench.work / "two.lda"
    for corpus, target in [(packed_wiki(bench), 1.7), (wiki(bench, 35_000), None)]:
        alone, paired = bench.race(process(corpus.ours(one, threads=1)), process(corpus.ours(two)))
        case, same = f"`{''.join(corpus.matrix.suffixes)}`", same_bytes(one, two)
        yield Row(case, "our one thread", 2, paired, alone, target, "identical bytes", same)


def bzip2_blocks(bench: Bench) -> Iterator[Row]:
    """Our block decoder is worth its code only while the whole job gains 1.3 times by it."""
    source = Path(__file__).with_name("libbz2_blocks.cc")
    build: Command = ["g++", "-std=c++20", "-shared", "-fPIC", "-I", ROOT, source, "-o"]
    preload = bench.work / "libbz2-blocks.so"
    run([*build, preload])
    corpus, ours, theirs = packed_wiki(bench), bench.work / "one.lda", bench.work / "two.lda"
    for threads in (1, THREADS):
        with_libbz2 = ["env", f"LD_PRELOAD={preload}", *corpus.ours(theirs, threads=threads)]
        fast, slow = bench.race(process(corpus.ours(ours, threads=threads)), process(with_libbz2))
        same = same_bytes(ours, theirs)
        yield Row("", "our job on libbz2", threads, fast, slow, 1.3, "identical bytes", same)


def more_documents(bench: Bench) -> Iterator[Row]:
    shorter, longer = (
        wiki(bench, documents).ours(bench.work / "growth.lda", "--chunksize 2000")
        for documents in (35_000, 350_000)
    )
    yield growth(bench, "", shorter, longer, factor=10, threads=THREADS, most_megabytes=500)


WORKLOADS: dict[str, Workload] = {
    "reuters": training("reuters"),
    "gcide": training("gcide"),
    "wiki-shaped": wiki_shaped,
    "wiki-shaped-bz2": wiki_shaped_bz2,
    "lda-bzip2": bzip2_blocks,
    "lda-threads": two_threads,
    "lda-growth": more_documents,
}
