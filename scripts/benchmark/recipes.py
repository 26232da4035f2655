"""Makes the corpora from NLTK's data collection and Debian's dict-gcide.

docs/benchmarks.md has their credits and terms. One generator serves every draw and shuffle, so a
change to the order of the steps changes the files that follow.
"""

import gzip
import random
import re
import zipfile
from collections.abc import Iterable
from importlib.resources.abc import Traversable
from pathlib import Path

from gensim.corpora import Dictionary, MmCorpus
from gensim.parsing.preprocessing import STOPWORDS

from benchmark.harness import Skipped, run

GLOTLID_LABELS = 2102
GCIDE_HELD_OUT = 2000


def nltk_corpus(nltk_data: Path, name: str) -> Traversable:
    """NLTK's own downloader leaves some corpora in their archives."""
    folder = nltk_data / "corpora" / name
    if folder.is_dir():
        return folder
    if folder.with_suffix(".zip").is_file():
        return zipfile.Path(folder.with_suffix(".zip"), f"{name}/")
    raise Skipped(f"{folder} is missing; run python -m nltk.downloader -d {nltk_data} {name}")


def texts_in(folder: Traversable) -> dict[str, str]:
    files = sorted(folder.iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".txt"): file.read_text(encoding="utf-8")
        for file in files
        if file.name.endswith(".txt")
    }


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(f"{line}\n" for line in lines).encode(), 6, mtime=0))


def paragraphs_by_language(udhr: Traversable) -> dict[str, list[str]]:
    """Of a language's translations, the first that has enough paragraphs of a fair length."""
    languages: dict[str, list[str]] = {}
    for name, text in texts_in(udhr).items():
        paragraphs = (" ".join(line.split()) for line in text.split("\n"))
        kept = [paragraph for paragraph in paragraphs if 40 <= len(paragraph) <= 400]
        if name[:3].isalpha() and len(kept) >= 30:
            languages.setdefault(name[:3], kept)
    return languages


def write_languages(udhr: Traversable, swadesh: Traversable, to: Path, rng: random.Random) -> None:
    """Word lists of other languages bring the number of labels up to GlotLID's."""
    languages = paragraphs_by_language(udhr)
    train: list[str] = []
    test: list[str] = []
    for language, paragraphs in languages.items():
        for number, paragraph in enumerate(paragraphs, 1):
            (train if number % 5 else test).append(f"__label__{language} {paragraph}")
    others = [(name, text) for name, text in texts_in(swadesh).items() if name[:3] not in languages]
    for name, text in others[: GLOTLID_LABELS - len(languages)]:
        label = f"__label__{name.replace('-', '_')}"
        train += [" ".join([label, *rng.sample(text.split(), 15)]) for _ in range(5)]
    for part, lines in ("train", train), ("test", test):
        rng.shuffle(lines)
        write_lines(to / f"lid-{part}.txt.gz", lines)


def write_bags(
    name: str, texts: Iterable[str], to: Path, rng: random.Random, held_out: int | None = None
) -> None:
    """Holds out a tenth of the documents, unless told how many."""
    found = (re.findall("[a-z]{3,}", text.lower()) for text in texts)
    kept = ([word for word in words if word not in STOPWORDS] for words in found)
    documents = [words for words in kept if len(words) >= 10]
    rng.shuffle(documents)
    dictionary = Dictionary(documents)
    dictionary.filter_extremes(no_below=5, no_above=0.5)
    dictionary.save_as_text(str(to / f"{name}_wordids.txt"))

    cut = len(documents) - (held_out or len(documents) // 10)
    for part, chosen in ("train", documents[:cut]), ("test", documents[cut:]):
        path = to / f"{name}-{part}.mm"
        MmCorpus.save_corpus(str(path), map(dictionary.doc2bow, chosen), dictionary)
        run(["bzip2", path])


def write_reuters(reuters: Traversable, to: Path, rng: random.Random) -> None:
    articles = []
    parts: dict[str, list[str]] = {"training": [], "test": []}
    for name, *categories in map(str.split, (reuters / "cats.txt").read_text().splitlines()):
        articles.append((reuters / name).read_text(encoding="latin-1"))
        labels = [f"__label__{category}" for category in categories]
        parts[name.partition("/")[0]].append(" ".join(labels + articles[-1].lower().split()))
    rng.shuffle(parts["training"])
    write_lines(to / "reuters-train.txt.gz", parts["training"])
    write_lines(to / "reuters-test.txt.gz", parts["test"])
    write_bags("reuters", articles, to, rng)


def dictionary_entries(gcide: Path) -> list[str]:
    """Without [etymologies and sources] or \\pronunciations\\."""
    entries = re.split(r"\n\n(?=\S)", gzip.decompress(gcide.read_bytes()).decode("latin-1"))
    return [re.sub(r"\[[^\]]*\]|\\[^\\\n]*\\", " ", entry) for entry in entries]


def write_tagged(conll: Traversable, to: Path) -> None:
    for part in "train", "test":
        lines = (conll / f"{part}.txt").read_text().splitlines()
        write_lines(to / f"pos-{part}.tsv.gz", ("\t".join(line.split()[:2]) for line in lines))


def write_all(nltk_data: Path, gcide: Path, to: Path) -> None:
    udhr, swadesh, reuters, conll = (
        nltk_corpus(nltk_data, name) for name in ("udhr2", "panlex_swadesh", "reuters", "conll2000")
    )
    rng = random.Random(1)
    write_languages(udhr, swadesh / "swadesh110", to, rng)
    write_reuters(reuters, to, rng)
    write_bags("gcide", dictionary_entries(gcide), to, rng, GCIDE_HELD_OUT)
    write_tagged(conll, to)
