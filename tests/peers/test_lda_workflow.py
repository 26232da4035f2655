"""Selection, coherence, prevalence, phrases and weights, beside gensim and SciPy."""

import csv
import io
import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.io
import scipy.stats
from gensim.corpora import Dictionary, MmCorpus, WikiCorpus
from gensim.matutils import corpus2dense, hellinger
from gensim.models import CoherenceModel, Phrases, TfidfModel
from gensim.test.utils import datapath


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output(command):
    return subprocess.check_output(command, shell=True, text=True, timeout=300)


def table(command, delimiter="\t"):
    return list(csv.DictReader(io.StringIO(output(command)), delimiter=delimiter))


def planted(topics, documents, seed=0, lengths=(40, 120)):
    """Writes the file `text`, from topics that overlap, and returns its documents."""
    rng = np.random.default_rng(seed)
    words = rng.dirichlet(np.full(300, 0.05), topics)
    mixes = rng.dirichlet(np.full(topics, 0.1), documents)
    texts = [
        [f"w{term}" for term in rng.choice(300, rng.integers(*lengths), p=mix @ words)]
        for mix in mixes
    ]
    Path("text").write_text("".join(" ".join(text) + "\n" for text in texts))
    return texts


def train(topics):
    output(f"lda-corpus text --min-df 1 -o c && lda-train c.mm --topics {topics} -o m")


def shares():
    return np.loadtxt(io.StringIO(output("lda-infer m text")))[:, 2:]


@pytest.mark.parametrize(("topics", "seed"), [(3, 1), (6, 2), (9, 3), (12, 4)])
def test_selection_finds_the_planted_number(topics, seed):
    planted(topics, 800, seed)
    rows = table("lda-select text --topics 2,3,4,5,6,7,8,9,10,12,14,20 --seeds 2 -o best")
    (preferred,) = [row for row in rows if row["preferred"] == "yes"]
    assert int(preferred["topics"]) == topics
    assert float(preferred["stability"]) > 0.9


def test_selection_saves_what_training_gives_at_any_thread_count():
    planted(4, 200)
    flags = "--topics 8,2,4 --plot plot.svg"
    first = output(f"lda-select text {flags} -j 1 -o a")
    assert output(f"lda-select {flags} -j 5 -o b <text") == first
    output("lda-corpus text -o c && lda-train c.mm --topics 4 -o m")
    from_matrix = table(f"lda-select c.mm {flags} -o d")
    assert len({Path(name).read_bytes() for name in "abdm"}) == 1
    assert [row["perplexity"] for row in from_matrix] == first.split()[8::7]
    assert len(ElementTree.parse("plot.svg").findall(".//{*}circle")) == 15


def test_c_v_equals_gensims_for_each_topic():
    texts = planted(5, 150, lengths=(0, 400))
    train(6)
    report = json.loads(output("lda-topics m --json --top 20"))
    topics = [[entry["word"] for entry in topic["words"]] for topic in report["topics"]]
    peer = CoherenceModel(topics=topics, texts=texts, dictionary=Dictionary(texts), processes=1)
    rows = table("lda-eval m --corpus text --per-topic")
    assert [float(row["c_v"]) for row in rows] == pytest.approx(
        peer.get_coherence_per_topic(), abs=1e-4
    )
    Path("few").write_text(" ".join(max(texts, key=len)))
    (row,) = table("lda-eval m --test few --corpus text")
    assert float(row["c_v"]) == pytest.approx(peer.get_coherence(), abs=1e-4)


def test_prevalence_has_students_intervals():
    texts = planted(4, 200)
    train(4)
    groups = np.repeat(np.arange(7), [1, 3, 7, 8, 11, 30, 140])
    rows = "".join(f"{group},{' '.join(text)}\n" for group, text in zip(groups, texts, strict=True))
    Path("t.csv").write_text("year,text\n" + rows)
    found = table("lda-topics m --corpus t.csv --field text --over year --prevalence", ",")
    assert len(found) == 28
    all_shares = shares()
    for row in found:
        values = all_shares[groups == int(row["year"]), int(row["topic"])]
        low, share, high = (float(row[name]) for name in ("low", "share", "high"))
        assert (int(row["documents"]), share) == (
            len(values),
            pytest.approx(values.mean(), abs=1e-4),
        )
        assert low < share < high
        if len(values) > 1 and values.std() > 0.1:
            bounds = scipy.stats.t.interval(
                0.95, len(values) - 1, values.mean(), scipy.stats.sem(values)
            )
            assert (low, high) == pytest.approx(np.clip(bounds, 0, 1), abs=1e-4)


def test_the_passages_of_a_unit_count_as_one_document():
    texts = planted(4, 200)
    train(4)
    rows = "".join(f"{i // 100},{i // 4},{' '.join(text)}\n" for i, text in enumerate(texts))
    Path("t.csv").write_text("year,speech,text\n" + rows)
    flags = "--field text --over year --unit speech --prevalence"
    found = table(f"lda-topics m --corpus t.csv {flags}", ",")
    means = shares().reshape(2, 25, 4, 4).mean(axis=2)
    assert len(found) == 8
    for row in found:
        values = means[int(row["year"]), :, int(row["topic"])]
        bounds = scipy.stats.t.interval(0.95, 24, values.mean(), scipy.stats.sem(values))
        assert int(row["documents"]) == 25
        assert (float(row["low"]), float(row["high"])) == pytest.approx(bounds, abs=1e-4)


def test_the_interval_of_a_lone_document_holds_the_trend():
    """A topic's share climbs over the years, and each year's one document scatters around that."""
    rng = np.random.default_rng(0)
    trend = np.linspace(0.3, 0.7, 300)
    counts = rng.binomial(2000, np.clip(trend + rng.normal(0, 0.08, 300), 0, 1))
    Path("text").write_text("oak oak\n" * 50 + "sea\n" * 50)
    train(2)
    rows = "".join(f"{year},{'oak ' * n}{'sea ' * (2000 - n)}\n" for year, n in enumerate(counts))
    Path("t.csv").write_text("year,text\n" + rows)
    found = table("lda-topics m --corpus t.csv --field text --over year --prevalence", ",")[::2]
    held = [float(r["low"]) < at < float(r["high"]) for r, at in zip(found, trend, strict=True)]
    assert 0.92 < np.mean(held) < 0.98


def test_similar_documents_are_the_nearest_by_hellinger_distance():
    planted(6, 100)
    train(6)
    all_shares = shares()
    expected = sorted(hellinger(all_shares[6], other) for other in all_shares)[1:11]
    rows = table("lda-similar m text --to 7")
    assert [float(row["distance"]) for row in rows] == pytest.approx(expected, abs=1e-4)


def test_phrases_are_gensims():
    rng = np.random.default_rng(0)
    units = [f"w{i}" for i in range(60)] + [f"w{i} w{i + 30}" for i in range(30)]
    weights = rng.dirichlet(np.ones(len(units)))
    texts = [" ".join(rng.choice(units, 30, p=weights)).split() for _ in range(200)]
    Path("text").write_text("".join(" ".join(text) + "\n" for text in texts))
    output("lda-corpus text --phrases --min-df 1 -o c")
    peer = Phrases(texts, min_count=5, threshold=0.5, scoring="npmi")
    expected = Dictionary(peer[text] for text in texts)
    ours = Dictionary.load_from_text("c_wordids.txt")
    assert sum("_" in word for word in ours.values()) > 10
    assert {ours[i]: ours.dfs[i] for i in ours} == {expected[i]: expected.dfs[i] for i in expected}


def test_weights_are_gensims():
    texts = planted(3, 50)
    Path("text").write_text("".join(" ".join(text) + " always\n" for text in [*texts, []]))
    output("lda-corpus text -o counts && lda-corpus text --tfidf -o weights")
    counts = MmCorpus("counts.mm")
    expected = corpus2dense(TfidfModel(counts)[counts], counts.num_terms).T
    assert scipy.io.mmread("weights.mm").toarray() == pytest.approx(expected, abs=1e-6)


def words_of_dump(name, min_df):
    """Ours, and gensim's."""
    dump = datapath(name)
    output(f"lda-corpus {dump} --min-df {min_df} --max-df 1 --stop-words none -o c")
    theirs = WikiCorpus(dump, processes=1, article_min_tokens=0).dictionary
    theirs.filter_extremes(min_df, 1)
    return set(Dictionary.load_from_text("c_wordids.txt").values()), set(theirs.values())


def test_a_dump_gives_gensims_words():
    name = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
    ours, theirs = words_of_dump(name, 2)
    assert len(ours & theirs) > 0.9 * max(len(ours), len(theirs))


def test_a_bulgarian_dump_in_utf16_gives_its_prose():
    """gensim also takes the code of the one article's timeline for words."""
    ours, theirs = words_of_dump("bgwiki-latest-pages-articles-shortened.xml.bz2", 1)
    assert len(ours & theirs) > 0.95 * len(ours) > 400
