"""The topic tools beside gensim and SciPy, on a corpus drawn from known topics."""

import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from gensim.corpora import Dictionary, MmCorpus, UciCorpus
from gensim.matutils import Dense2Corpus
from gensim.models import CoherenceModel, LdaModel, TfidfModel
from gensim.utils import tokenize
from scipy.optimize import linear_sum_assignment

TOPICS, TERMS, DOCUMENTS = 8, 200, 400


@pytest.fixture(scope="module")
def planted():
    """The true topics, and the counts of documents by terms."""
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(TERMS, 0.05), TOPICS)
    mixes = rng.dirichlet(np.full(TOPICS, 0.1), DOCUMENTS)
    counts = np.array([rng.multinomial(60, mix @ topics) for mix in mixes])
    counts[[0, 17, -1]] = 0
    return topics, counts


def bags(counts):
    return list(Dense2Corpus(counts, documents_columns=False))


def save_like_gensim(path, documents):
    MmCorpus.serialize(str(path), documents, id2word=dict.fromkeys(range(TERMS)))
    return path


def train(corpus, *flags):
    command = ["lda-train", corpus, "--topics", str(TOPICS), *flags, "-o", "-"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def topics_of(model, folder):
    subprocess.run(["lda-topics", "-", "--matrix", "-o", folder / "t.mtx"], input=model, check=True)
    return scipy.io.mmread(folder / "t.mtx")


def error(found, truth):
    """The mean total variation distance, after pairing the topics as well as can be."""
    distances = np.abs(found[:, None] - truth[None]).sum(axis=2) / 2
    return distances[linear_sum_assignment(distances)].mean()


@pytest.mark.parametrize(
    "convert",
    [
        scipy.sparse.csr_matrix,
        scipy.sparse.csc_matrix,
        lambda counts: scipy.sparse.coo_matrix(counts.astype(np.uint32)),
        lambda counts: scipy.sparse.csc_matrix(counts.astype(float)),
        np.asarray,
    ],
    ids=["by-row", "by-column", "unsigned", "real", "dense"],
)
def test_scipy_and_gensim_files_give_the_same_model(planted, tmp_path, convert):
    _, counts = planted
    scipy.io.mmwrite(tmp_path / "scipy.mtx", convert(counts))
    reference = save_like_gensim(tmp_path / "gensim.mm", bags(counts))
    assert train(tmp_path / "scipy.mtx", "--passes", "2") == train(reference, "--passes", "2")


def test_topics_are_as_near_the_truth_as_gensims(planted, tmp_path):
    truth, counts = planted
    corpus = save_like_gensim(tmp_path / "corpus.mm", bags(counts))
    ours = topics_of(train(corpus, "--passes", "10"), tmp_path)
    names = {term: str(term) for term in range(TERMS)}
    theirs = LdaModel(bags(counts), TOPICS, names, passes=10, eval_every=None, random_state=0)

    assert ours.shape == (TOPICS, TERMS)
    np.testing.assert_allclose(ours.sum(axis=1), 1, rtol=1e-7)
    assert error(ours, truth) <= min(0.1, error(theirs.get_topics(), truth))


def test_tfidf_weights_still_show_the_topics(planted, tmp_path):
    truth, counts = planted
    corpus = save_like_gensim(tmp_path / "tfidf.mm", TfidfModel(bags(counts))[bags(counts)])
    assert error(topics_of(train(corpus), tmp_path), truth) < 0.3


def test_tfidf_of_a_few_long_documents_gives_distinct_topics(tmp_path):
    rng = np.random.default_rng(0)
    documents = bags(rng.multinomial(2000, rng.dirichlet(np.full(3000, 0.05), 100)))
    MmCorpus.serialize(str(tmp_path / "tfidf.mm"), TfidfModel(documents)[documents])
    command = ["lda-train", tmp_path / "tfidf.mm", "--topics", "50", "--passes", "60", "-o", "-"]
    lines = subprocess.check_output(["lda-topics", "-"], input=subprocess.check_output(command))
    assert len({line.split(b"\t")[2] for line in lines.splitlines()}) == 50


@pytest.mark.parametrize("sort_by_word", [True, False])
def test_top_words_come_from_gensims_dictionary(planted, tmp_path, sort_by_word):
    texts = [[f"wörd{term}" for term in np.repeat(range(TERMS), row)] for row in planted[1]]
    dictionary = Dictionary(texts)
    dictionary.save_as_text(str(tmp_path / "ids.txt.bz2"), sort_by_word=sort_by_word)
    MmCorpus.serialize(str(tmp_path / "corpus.mm"), [dictionary.doc2bow(text) for text in texts])

    model = train(tmp_path / "corpus.mm", "--vocab", tmp_path / "ids.txt.bz2")
    lines = subprocess.check_output(["lda-topics", "-"], input=model).decode().splitlines()
    ranks = np.argsort(-topics_of(model, tmp_path), axis=1, kind="stable")[:, :10]
    assert [line.split("\t")[2].split() for line in lines] == [
        [dictionary[term] for term in row] for row in ranks.tolist()
    ]


def evaluate(models, test):
    text = subprocess.check_output(["lda-eval", *models, "--test", test, "--top", "10"], text=True)
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def completion_perplexity(topics, counts, rng):
    """The manual's definition, with NumPy's coins."""
    topics = 0.999 * topics + 0.001 / TERMS
    shown = rng.binomial(counts, 0.5)
    theta = np.full((len(counts), TOPICS), 1 / TOPICS)
    for _ in range(50):
        theta = theta * (shown / (theta @ topics) @ topics.T) + 5 / TOPICS
        theta /= theta.sum(axis=1, keepdims=True)
    return np.exp(-np.average(np.log(theta @ topics), weights=counts - shown))


@pytest.mark.parametrize("repeats", [1, 50, 5000])
def test_perplexity_of_another_trainers_matrix_agrees_with_numpy(planted, tmp_path, repeats):
    truth, counts = planted
    test = save_like_gensim(tmp_path / "test.mm", bags(repeats * counts))
    np.save(tmp_path / "c.npy", truth)
    np.save(tmp_path / "f.npy", np.asfortranarray(7 * truth, dtype=np.float32))
    scipy.io.mmwrite(tmp_path / "m.mtx", truth)
    rng = np.random.default_rng(0)
    draws = [completion_perplexity(truth, repeats * counts, rng) for _ in range(10)]
    expected = pytest.approx(np.mean(draws), abs=0.05 + 4 * np.std(draws))
    for row in evaluate([tmp_path / name for name in ("c.npy", "f.npy", "m.mtx")], test):
        assert (float(row["perplexity"]), row["bound"]) == (expected, "NA")


def test_coherence_and_the_bound_agree_with_gensim(planted, tmp_path):
    documents = [bag for bag in bags(planted[1]) if bag]
    corpus = save_like_gensim(tmp_path / "corpus.mm", documents)
    model = train(corpus, "--alpha", "0.3", "--eta", "0.1")
    (tmp_path / "model").write_bytes(model)
    (row,) = evaluate([tmp_path / "model"], corpus)

    topics = topics_of(model, tmp_path)
    dictionary = Dictionary.from_corpus(documents, {term: str(term) for term in range(TERMS)})
    top = np.argsort(-topics, axis=1, kind="stable")[:, :10].astype(str).tolist()
    texts = [[str(term) for term, _ in bag] for bag in documents]
    for ours, theirs in [("umass", "u_mass"), ("npmi", "c_npmi")]:
        peer = CoherenceModel(
            topics=top,
            texts=texts,
            dictionary=dictionary,
            coherence=theirs,
            window_size=TERMS,
            processes=1,
        )
        assert float(row[ours]) == pytest.approx(peer.get_coherence(), abs=1e-4)
    assert float(row["diversity"]) == pytest.approx(len(np.unique(top)) / np.size(top), abs=1e-4)

    report = json.loads(subprocess.check_output(["lda-topics", "-", "--json"], input=model))
    sizes = np.array([topic["share"] for topic in report["topics"]]) * report["tokens"]
    peer = LdaModel(None, TOPICS, dictionary, alpha=0.3, eta=0.1, dtype=np.float64, random_state=0)
    peer.state.sstats = topics * (sizes[:, None] + 0.1 * TERMS) - 0.1
    peer.sync_state()
    assert float(row["bound"]) == pytest.approx(peer.log_perplexity(documents), abs=2e-3)


def test_gensim_and_scipy_read_what_the_tools_write(tmp_path):
    text = Path(__file__).parents[2] / "docs/examples/hobbies.txt"
    subprocess.run(["lda-corpus", text, "-o", tmp_path / "c"], check=True)
    dictionary = Dictionary.load_from_text(str(tmp_path / "c_wordids.txt"))
    texts = [list(tokenize(line, lower=True)) for line in text.read_text().splitlines()]
    assert list(MmCorpus(str(tmp_path / "c.mm"))) == [dictionary.doc2bow(words) for words in texts]

    model = train(tmp_path / "c.mm", "--vocab", tmp_path / "c_wordids.txt")
    infer = ["lda-infer", "-", text, "--format", "mm", "-o", tmp_path / "shares.mtx"]
    subprocess.run(infer, input=model, check=True)
    shares = scipy.io.mmread(tmp_path / "shares.mtx").toarray()
    np.testing.assert_allclose(shares.sum(axis=1), 1, rtol=1e-5)

    command = ["lda-topics", "-", "--pyldavis", "--corpus", text]
    vis = json.loads(subprocess.check_output(command, input=model))
    counts = scipy.io.mmread(tmp_path / "c.mm").toarray()
    np.testing.assert_allclose(vis.pop("doc_topic_dists"), shares, rtol=1e-5)
    np.testing.assert_allclose(vis.pop("topic_term_dists"), topics_of(model, tmp_path), rtol=1e-5)
    assert vis == {
        "doc_lengths": counts.sum(axis=1).tolist(),
        "term_frequency": counts.sum(axis=0).tolist(),
        "vocab": [dictionary[term] for term in range(len(dictionary))],
    }


def test_gensims_uci_files_give_the_same_model(planted, tmp_path):
    documents, words = bags(planted[1]), {term: f"w{term}" for term in range(TERMS)}
    UciCorpus.serialize(str(tmp_path / "uci"), documents, id2word=words)
    vocabulary = ["--vocab", tmp_path / "uci.vocab"]
    reference = save_like_gensim(tmp_path / "gensim.mm", documents)
    assert train(tmp_path / "uci", *vocabulary) == train(reference, *vocabulary)
