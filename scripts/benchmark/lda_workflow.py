"""The steps around training, beside gensim: choosing the number of topics, and reading a wiki.

gensim's loop is given the words ready split, and reuses the counts of c_v for NPMI. Its
make_wikicorpus writes both counts and tf-idf, so lda-corpus runs twice.
"""

import bz2
import csv
import json
import re
import sys
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from xml.sax.saxutils import escape

from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from gensim.test.utils import datapath

from benchmark import lda_texts, peers
from benchmark.harness import Bench, Command, Row, SelfTimed, Workload, capture, process

THREADS = 2
TOPICS = "10,20,30,50"
SEEDS = 3
TOP = 20

GENSIM_LOOP = """
import itertools, sys, time
import numpy
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaMulticore
from scipy.optimize import linear_sum_assignment
path, counts, seeds, top, workers, output = sys.argv[1:]
texts = [line.split() for line in open(path)]
words = Dictionary(texts)
bags = [words.doc2bow(text) for text in texts]

def train(corpus, topics, seed):
    return LdaMulticore(corpus, topics, words, workers=int(workers), passes=10, eval_every=None,
                        random_state=seed)

def shared(a, b):
    gains = numpy.array([[len({*x[:10]} & {*y[:10]}) for y in b] for x in a])
    return gains[linear_sum_assignment(-gains)].mean() / 10

start, bounds = time.perf_counter(), {}
for topics in map(int, counts.split(",")):
    rows, tops = [], []
    for seed in range(int(seeds)):
        model = train([bag for i, bag in enumerate(bags) if i % 10 != seed], topics, seed)
        tops.append([[word for word, _ in model.show_topic(k, int(top))] for k in range(topics)])
        scorer = CoherenceModel(topics=tops[-1], texts=texts, dictionary=words, topn=int(top))
        c_v = scorer.get_coherence()
        scorer.coherence = "c_npmi"  # From the counts that c_v has gathered.
        diversity = len({word for each in tops[-1] for word in each}) / topics / int(top)
        rows.append([model.log_perplexity(bags[seed::10]), c_v, scorer.get_coherence(), diversity])
    stability = numpy.mean([shared(a, b) for a, b in itertools.combinations(tops, 2)])
    bounds[topics] = numpy.mean(rows, axis=0)[0]
    print(topics, *numpy.mean(rows, axis=0), stability)
train(bags, max(bounds, key=bounds.get), 0).save(output)
print(f"{time.perf_counter() - start:.3f} s", file=sys.stderr)
"""

GENSIM_RECIPE = """
import runpy, sys, time
import gensim
start = time.perf_counter()
runpy.run_module("gensim.scripts.make_wikicorpus", run_name="__main__")
print(f"{time.perf_counter() - start:.3f} s", file=sys.stderr)
"""


def select(bench: Bench) -> Iterator[Row]:
    """Both get the same words, gensim's already split and filtered."""
    texts = lda_texts.load(bench, "reuters")
    tokens, model = bench.work / "select-tokens.txt", bench.work / "select.lda"
    tokens.write_text("".join(" ".join(words) + "\n" for words in texts.documents))
    our_table = bench.work / "select.tsv"
    source = texts.corpus.matrix.with_name("train.txt")
    flags: Command = ["--plain", "--topics", TOPICS, "--seeds", SEEDS, "-j", THREADS, "-q"]
    settings: Command = [TOPICS, SEEDS, TOP, THREADS, bench.work / "select.gensim"]
    loop = SelfTimed([sys.executable, "-c", GENSIM_LOOP, tokens, *settings])
    seconds, peer_seconds = bench.race(
        process(["lda-select", source, *flags, "-o", model], our_table), loop
    )

    lines = capture(["lda-topics", model, "--top", TOP]).stdout.decode().splitlines()
    topics = [line.split("\t")[2].split() for line in lines]
    words = Dictionary(texts.documents)
    expected = CoherenceModel(topics=topics, texts=texts.documents, dictionary=words, topn=TOP)
    scores = capture(["lda-eval", model, "--corpus", tokens, "--plain", "--json"]).stdout
    ours, theirs = json.loads(scores)["models"][0]["c_v"], expected.get_coherence()
    with our_table.open() as table:
        our_last = list(csv.DictReader(table, delimiter="\t"))[-1]
    their_last = [float(cell) for cell in loop.answer.splitlines()[-1].split()]
    yield Row(
        "",
        peers.library("gensim"),
        THREADS,
        seconds,
        peer_seconds,
        50,
        f"c_v {ours:.4f}, and by gensim's count {theirs:.4f}",
        abs(ours - theirs) < 1e-4,
        f"at {our_last['topics']} topics, c_v {float(our_last['c_v']):.2f} against "
        f"{their_last[2]:.2f} and stability {float(our_last['stability']):.2f} against "
        f"{their_last[-1]:.2f}",
    )


DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
MIN_DF = 20
DIALECTS = MIN_DF - 1
"""The dialects share their short words, so with more, a word of one page would pass the filter."""
NAMESPACE = "http://www.mediawiki.org/xml/export-0.10/"


def in_dialect(text: str, shift: int) -> str:
    """Its long words get other letters, and its markup stays."""
    table = str.maketrans(ascii_lowercase, ascii_lowercase[shift:] + ascii_lowercase[:shift])
    return re.sub(r" [a-z]{7,}", lambda word: word[0].translate(table), text)


def write_dump(path: Path) -> None:
    """Each section of the articles in gensim's tests is a page, since 106 pages are too few for
    the recipe's filters. They come in dialects, so that the vocabulary grows with the dump."""
    with bz2.open(datapath(DUMP)) as source:
        articles = [
            text.text or "" for text in ElementTree.parse(source).iter(f"{{{NAMESPACE}}}text")
        ]
    sections = [part for text in articles for part in re.split(r"(?m)^(?===+[^=])", text)]
    pages = (in_dialect(section, shift) for shift in range(DIALECTS) for section in sections)
    with bz2.open(path, "wt") as dump:
        dump.write(f'<mediawiki xmlns="{NAMESPACE}">\n')
        for number, section in enumerate(pages):
            dump.write(
                f"<page><title>Page {number}</title><ns>0</ns><id>{number}</id>"
                f"<revision><text>{escape(section)}</text></revision></page>\n"
            )
        dump.write("</mediawiki>\n")


def wiki(bench: Bench) -> Iterator[Row]:
    """gensim writes both the counts and the weights, so we run twice."""
    dump = bench.prepared(f"wiki-{DIALECTS}-dialects.xml.bz2", write_dump)
    ours, theirs = bench.work / "dump", bench.work / "dump-gensim"
    filters: Command = ["--min-df", MIN_DF, "--max-df", 0.1, "--stop-words", "none", "-j", THREADS]
    counting = process(["lda-corpus", dump, *filters, "-o", ours])
    weighting = process(["lda-corpus", dump, *filters, "--tfidf", "-o", ours])
    recipe = SelfTimed([sys.executable, "-c", GENSIM_RECIPE, dump, theirs])
    seconds, peer_seconds = bench.race(lambda: counting() + weighting(), recipe)
    our_words, their_words = (
        set(Dictionary.load_from_text(name).token2id)
        for name in (f"{ours}_wordids.txt", f"{theirs}_wordids.txt.bz2")
    )
    common = len(our_words & their_words)
    yield Row(
        "",
        peers.library("gensim"),
        THREADS,
        seconds,
        peer_seconds,
        15,
        f"{common / len(their_words):.1%} of its words, and {common / len(our_words):.1%} of ours",
        common >= 0.99 * len(their_words) and common >= 0.9 * len(our_words),
    )


WORKLOADS: dict[str, Workload] = {"select": select, "make-wiki": wiki}
