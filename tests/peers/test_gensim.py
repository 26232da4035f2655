"""lda-train and lda-topics beside gensim and SciPy, on a corpus drawn from known topics."""

import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from gensim.corpora import Dictionary, MmCorpus
from gensim.matutils import Dense2Corpus
from gensim.models import LdaModel, TfidfModel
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
