"""How scripts/bench makes, fetches and refuses its inputs, on tiny sources and with no network."""

import gzip
import hashlib
import random
import zipfile
from pathlib import Path

import pytest
import scipy.io
from benchmark import corpora, recipes
from benchmark.harness import Bench, Skipped


def write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def lines_of(path: Path) -> list[str]:
    return corpora.unpacked(path).decode().splitlines()


def test_every_fifth_paragraph_of_a_first_translation_is_held_out(tmp_path: Path) -> None:
    paragraphs = [f"{'é' * 40} {number}" for number in range(1, 31)]
    text = "\n   ".join(["Too short", *paragraphs, "x" * 401])
    other = text.replace("é", "o")
    udhr = {"007.txt": text, "aaa_1.txt": text, "aaa_2.txt": other, "bbb.txt": paragraphs[0]}
    lists = {"aaa-000.txt": "known " * 20, "bbb-000.txt": "word\n" * 20}
    sources = write(tmp_path / "udhr", udhr), write(tmp_path / "lists", lists)
    recipes.write_languages(*sources, tmp_path, random.Random(1))

    labelled = {f"__label__aaa {paragraph}" for paragraph in paragraphs}
    test = {f"__label__aaa {paragraph}" for paragraph in paragraphs[4::5]}
    train = [*(labelled - test), *["__label__bbb_000" + " word" * 15] * 5]
    assert sorted(lines_of(tmp_path / "lid-test.txt.gz")) == sorted(test)
    assert sorted(lines_of(tmp_path / "lid-train.txt.gz")) == sorted(train)


def test_bags_leave_out_short_documents_and_useless_words(tmp_path: Path) -> None:
    texts = [f"The ox everywhere: shared {fruit} " * 5 for fruit in ["Apple", "pear"] * 10]
    texts[0] += " rare"
    recipes.write_bags("fruit", [*texts, "apple pear"], tmp_path, random.Random(1))
    words = [line.split("\t")[1:] for line in lines_of(tmp_path / "fruit_wordids.txt")[1:]]
    assert words == [["apple", "10"], ["pear", "10"]]
    for part, documents in ("train", 18), ("test", 2):
        matrix = scipy.io.mmread(tmp_path / f"fruit-{part}.mm.bz2")
        assert (matrix.shape, matrix.sum()) == ((documents, 2), 5 * documents)


def test_a_dictionary_entry_loses_its_apparatus(tmp_path: Path) -> None:
    text = 'Oak \\Oak"en\\ [Old\n  tongue.] tree\n\n   Syn: wood [Source]\n\nElm too'
    (tmp_path / "gcide").write_bytes(gzip.compress(text.encode()))
    entries = [entry.split() for entry in recipes.dictionary_entries(tmp_path / "gcide")]
    assert entries == [["Oak", "tree", "Syn:", "wood"], ["Elm", "too"]]


def test_a_corpus_may_still_be_in_its_archive(tmp_path: Path) -> None:
    (tmp_path / "corpora").mkdir()
    with zipfile.ZipFile(tmp_path / "corpora/conll2000.zip", "w") as archive:
        for part in "train", "test":
            archive.writestr(f"conll2000/{part}.txt", "Dogs NNS B-NP\n\nRun VB B-VP\n")
    recipes.write_tagged(recipes.nltk_corpus(tmp_path, "conll2000"), tmp_path)
    assert lines_of(tmp_path / "pos-test.tsv.gz") == ["Dogs\tNNS", "", "Run\tVB"]
    with pytest.raises(Skipped, match="nltk.downloader .* reuters"):
        recipes.nltk_corpus(tmp_path, "reuters")


def test_only_a_download_with_the_pinned_digest_is_kept(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    published, name, bench = tmp_path / "published", corpora.LID176, Bench(tmp_path)
    monkeypatch.setattr(corpora, "LID176_URL", published.as_uri())
    monkeypatch.setitem(corpora.PINNED, name, hashlib.sha256(b"model").hexdigest())
    with pytest.raises(Skipped, match="cannot fetch .* --data"):
        corpora.find(bench, name)
    published.write_bytes(b"mod")
    with pytest.raises(Skipped, match="SHA-256 .* --data"):
        corpora.find(bench, name)
    published.write_bytes(b"model")
    assert corpora.find(bench, name).read_bytes() == b"model"
    assert corpora.describe(bench) == "As pinned"


def test_without_conda_the_remedies_are_named(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("NLTK_DATA", raising=False)
    with pytest.raises(Skipped, match="micromamba.*NLTK_DATA.*--data"):
        corpora.find(Bench(tmp_path), "lid-test.txt.gz")


def test_other_files_are_reported_and_never_mixed(tmp_path: Path) -> None:
    name = "gcide_wordids.txt"
    first, second = (Bench(tmp_path, write(tmp_path / text, {name: text})) for text in "ab")
    assert corpora.find(first, name) == tmp_path / "a" / name
    assert corpora.describe(first) == f"Not the pinned `{name}`"
    with pytest.raises(Skipped, match="a new --work"):
        corpora.find(second, name)
