"""The texts on which topics are judged, counted by lda-corpus with its defaults."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmark import corpora
from benchmark.harness import Bench, run
from benchmark.lda import Corpus

Split = tuple[list[str], list[str]]
"""The documents to train on, and those that are held out."""
HEADLINE_WORDS = 10
PASSAGE_SENTENCES = 6
PASSAGES_FROM = 1900


def held_out(texts: list[str]) -> Split:
    return [text for i, text in enumerate(texts) if i % 7], texts[::7]


def reuters(bench: Bench) -> Split:
    def articles(name: str) -> list[str]:
        text = corpora.unpacked(corpora.find(bench, name)).decode()
        return re.sub(r"__label__\S+ ", "", text).splitlines()

    return articles("reuters-train.txt.gz"), articles("reuters-test.txt.gz")


def headlines(bench: Bench) -> Split:
    train, test = ([" ".join(x.split()[:HEADLINE_WORDS]) for x in part] for part in reuters(bench))
    return train, test


def speeches(bench: Bench, first_year: int = 0) -> list[str]:
    csv.field_size_limit(1 << 30)
    table = corpora.unpacked(corpora.find(bench, corpora.ADDRESSES)).decode()
    rows = csv.DictReader(io.StringIO(table))
    return [" ".join(row["text"].split()) for row in rows if int(row["year"]) >= first_year]


def addresses(bench: Bench) -> Split:
    return speeches(bench), []


def some_addresses(bench: Bench) -> Split:
    return held_out(speeches(bench))


def passages(bench: Bench) -> Split:
    pieces = []
    for speech in speeches(bench, PASSAGES_FROM):
        sentences = re.split(r"(?<=[.!?]) ", speech)
        starts = range(0, len(sentences), PASSAGE_SENTENCES)
        pieces += [" ".join(sentences[start:][:PASSAGE_SENTENCES]) for start in starts]
    return held_out(pieces)


SOURCES: dict[str, tuple[Callable[[Bench], Split], int]] = {
    "reuters": (reuters, 50),
    "reuters-100": (reuters, 100),
    "headlines": (headlines, 50),
    "addresses": (addresses, 30),
    "addresses-split": (some_addresses, 30),
    "passages": (passages, 30),
}
"""With the number of topics."""


@dataclass(frozen=True)
class Texts:
    corpus: Corpus
    topics: int
    words: list[str]
    documents: list[list[str]]
    """The training text, as far as its words are in the dictionary."""
    has_test: bool


def load(bench: Bench, name: str) -> Texts:
    source, topics = SOURCES[name]
    train, test = source(bench)

    def count(folder: Path) -> None:
        folder.mkdir()
        (folder / "train.txt").write_text("\n".join(train) + "\n")
        (folder / "test.txt").write_text("\n".join(test) + "\n")
        run(["lda-corpus", folder / "train.txt", "--plain", "-q", "-o", folder / "train"])

    folder = bench.prepared(f"texts-{name}", count)
    dictionary = folder / "train_wordids.txt"
    words = [line.split("\t")[1] for line in dictionary.read_text().splitlines()[1:]]
    known = set(words)
    tokens = (re.findall(r"\w+(?:'\w+)?", text.lower().replace("'s ", " ")) for text in train)
    documents = [[word for word in each if word in known] for each in tokens]
    corpus = Corpus(name, folder / "train.mm", dictionary, folder / "test.txt", 0, 0)
    return Texts(corpus, topics, words, documents, bool(test))
