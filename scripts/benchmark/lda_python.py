"""Topic models from Python, as whole processes: gensim's tutorial, and a loop of partial_fit.

Both times of the tutorial include importing gensim and loading its dictionary.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmark import peers
from benchmark.harness import Bench, Command, Contestant, Row, Workload, growth, process
from benchmark.lda import THREADS, TOPICS, Corpus, describe_perplexities, real_corpus, wiki

TUTORIAL = """
import sys
import numpy
from gensim.corpora import Dictionary, MmCorpus
from {package} import LdaMulticore
id2word = Dictionary.load_from_text(sys.argv[1])
mm = MmCorpus(sys.argv[2])
lda = LdaMulticore(corpus=mm, id2word=id2word, num_topics={topics}, passes=1, workers={workers},
                   random_state=0{more})
lda.print_topics(20)
numpy.save(sys.argv[3], lda.get_topics())
"""

PARTIAL_FITS = f"""
import sys
import scipy.io
from latent import LatentDirichletAllocation
X = scipy.io.mmread(sys.argv[1]).tocsr()
model = LatentDirichletAllocation(20, n_jobs={THREADS}, random_state=0)
for call in range(int(sys.argv[2])):
    first = call * 128 % X.shape[0]
    model.partial_fit(X[first : first + 128])
"""


def tutorial(package: str, more: str, corpus: Corpus, topics: Path) -> Contestant:
    script = TUTORIAL.format(package=package, topics=TOPICS, workers=THREADS, more=more)
    return process([sys.executable, "-c", script, corpus.words, corpus.matrix, topics])


def wiki_tutorial(bench: Bench) -> Iterator[Row]:
    """By default gensim also estimates its perplexity as it goes, which users often turn off."""
    corpus, outputs = wiki(bench, 35_000), (bench.work / "ours.npy", bench.work / "gensim.npy")
    for case, more, target in [("", "", 15), ("`eval_every=None`", ", eval_every=None", None)]:
        our_seconds, peer_seconds = bench.race(
            tutorial("latent", more, corpus, outputs[0]),
            tutorial("gensim.models", more, corpus, outputs[1]),
        )
        ours, theirs = map(corpus.score_file, outputs)
        yield Row(
            case=case,
            peer=peers.library("gensim"),
            threads=THREADS,
            our_seconds=our_seconds,
            peer_seconds=peer_seconds,
            target=target,
            answer=describe_perplexities(ours, theirs),
            agrees=ours <= theirs,
        )


def partial_fits(bench: Bench) -> Iterator[Row]:
    matrix = real_corpus(bench, "reuters").matrix
    loop: Command = [sys.executable, "-c", PARTIAL_FITS, matrix]
    shorter, longer = [*loop, 100], [*loop, 1000]
    yield growth(bench, "", shorter, longer, factor=10, threads=THREADS, most_megabytes=500)


WORKLOADS: dict[str, Workload] = {"wiki-tutorial": wiki_tutorial, "partial-fit": partial_fits}
