"""LatentDirichletAllocation beside lda-train and scikit-learn's class, and within scikit-learn."""

import pickle
import sys
import tracemalloc
import weakref

import numpy as np
import pyLDAvis.lda_model
import pytest
import scipy.io
import scipy.sparse
from latent import LatentDirichletAllocation
from planted_topics import COUNTS, TERMS, TOPICS, after_fork, error_of, tool
from scipy.spatial.distance import pdist
from sklearn import decomposition
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

X = scipy.sparse.csr_array(COUNTS)
TEXTS = [" ".join(f"w{term}" for term in np.repeat(range(TERMS), row)) for row in COUNTS]


@pytest.fixture(scope="module")
def ours():
    return LatentDirichletAllocation(TOPICS, total_samples=900, random_state=0).fit(X)


@pytest.fixture(scope="module")
def theirs():
    return decomposition.LatentDirichletAllocation(TOPICS, max_iter=5, random_state=0).fit(X)


def test_passes_the_checks_of_scikit_learn():
    results = check_estimator(LatentDirichletAllocation(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({}, ""),
        ({"max_iter": 3, "batch_size": 50, "n_jobs": -1}, "--passes 3 --chunksize 50"),
        ({"learning_decay": 0.7, "learning_offset": 10}, "--decay 0.7 --offset 10"),
        ({"doc_topic_prior": 0.3, "topic_word_prior": 0.1}, "--alpha 0.3 --eta 0.1"),
        ({"mean_change_tol": 0.5, "max_doc_update_iter": 9}, "--gamma-threshold .5 --iterations 9"),
        ({"learning_method": "batch", "max_iter": 20}, "--batch --decay 0 --passes 20"),
    ],
)
def test_trains_the_file_of_lda_train(tmp_path, arguments, flags):
    LatentDirichletAllocation(TOPICS, random_state=4, **arguments).fit(X).save(tmp_path / "m.lda")
    scipy.io.mmwrite(tmp_path / "x.mtx", X)
    flags += f" --topics {TOPICS} --seed 4 -o -"
    expected = tool("lda-train", tmp_path / "x.mtx", *flags.split())
    assert (tmp_path / "m.lda").read_bytes() == expected


def test_loads_a_file_and_answers_as_lda_infer(ours, tmp_path):
    ours.save(tmp_path / "m.lda")
    scipy.io.mmwrite(tmp_path / "x.mtx", X)
    rows = tool("lda-infer", tmp_path / "m.lda", tmp_path / "x.mtx").splitlines()
    shares = LatentDirichletAllocation.load(tmp_path / "m.lda").transform(X)
    np.testing.assert_allclose(shares, np.loadtxt(rows)[:, -TOPICS:], rtol=1e-4)


def test_has_the_arguments_and_attributes_of_scikit_learns(ours, theirs):
    assert ours.get_params().keys() == theirs.get_params().keys()
    for name in (name for name in vars(theirs) if name.endswith("_")):
        value, expected = getattr(ours, name), getattr(theirs, name)
        assert (type(value), np.shape(value)) == (type(expected), np.shape(expected)), name
    assert list(ours.get_feature_names_out()) == list(theirs.get_feature_names_out())
    assert error_of(ours.components_) < min(0.06, error_of(theirs.components_))


def test_answers_as_scikit_learn_does_with_the_same_topics(ours):
    twin = decomposition.LatentDirichletAllocation(TOPICS, total_samples=900)
    for name in (
        "components_",
        "exp_dirichlet_component_",
        "doc_topic_prior_",
        "topic_word_prior_",
    ):
        setattr(twin, name, getattr(ours, name))
    assert np.abs(ours.transform(X) - twin.transform(X)).sum(axis=1).mean() < 0.03
    totals = [model.transform(X, normalize=False).sum(axis=1) for model in (ours, twin)]
    np.testing.assert_allclose(*totals, rtol=1e-4)
    assert ours.score(X) == pytest.approx(twin.score(X), rel=1e-4)
    assert ours.bound_ == pytest.approx(twin.perplexity(X), rel=1e-3)
    assert ours.perplexity(X, True) == pytest.approx(twin.perplexity(X, True), rel=1e-3)


def test_every_form_of_a_matrix_gives_one_model(ours):
    wide = scipy.sparse.csr_array((X.data, X.indices.astype(int), X.indptr.astype(int)))
    strided = scipy.sparse.csr_array((np.repeat(X.data, 2)[::2], X.indices, X.indptr))
    unsorted = scipy.sparse.csr_array(COUNTS[:, ::-1])
    unsorted.indices = TERMS - 1 - unsorted.indices
    for form in (COUNTS, X.tocsc(), X.astype(float), X.astype(np.uint8), wide, strided, unsorted):
        model = LatentDirichletAllocation(TOPICS, random_state=0).fit(form)
        np.testing.assert_array_equal(model.components_, ours.components_)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_makes_no_copy_of_a_sparse_matrix_in_python(dtype):
    large = scipy.sparse.csr_array(np.ones((500, 1000), dtype))
    tracemalloc.start()
    LatentDirichletAllocation(2, max_iter=1).fit_transform(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < large.indices.nbytes / 2


def test_the_engine_makes_no_copy_either_even_of_unsorted_rows():
    script = """
import resource, numpy as np, scipy.sparse
from latent import LatentDirichletAllocation
terms = np.tile(np.arange(100, dtype=np.int32)[::-1], 50_000)
starts = np.arange(0, terms.size + 1, 100, dtype=np.int32)
X = scipy.sparse.csr_array((np.ones(terms.size, np.float32), terms, starts))
model = LatentDirichletAllocation(1, max_iter=1, n_jobs=1).fit(X[:9])
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
model.fit_transform(X)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before, X.indices[0])
"""
    # A direct child would start out with the peak of this process.
    kilobytes, first_term = tool(
        "sh", "-c", '"$@"; exit', "-", sys.executable, "-c", script
    ).split()
    assert int(kilobytes) < 20_000  # The matrix has 40,000.
    assert first_term == b"99"


def test_a_fit_that_fails_leaves_no_stale_topics():
    model = LatentDirichletAllocation(TOPICS, max_iter=1).fit(X)
    with pytest.raises(ValueError, match="no document"):
        model.fit(np.zeros((3, 4)))
    with pytest.raises(NotFittedError):
        model.transform(np.ones((1, 4)))


@pytest.mark.parametrize(
    "name", ["components_", "exp_dirichlet_component_", "doc_topic_prior_", "topic_word_prior_"]
)
def test_refuses_a_change_to_what_it_has_learnt(ours, name):
    for model in ours, pickle.loads(pickle.dumps(ours)):
        value = getattr(model, name)
        with pytest.raises(AttributeError):
            setattr(model, name, 2 * value)
        assert np.ndim(value) == 0 or not value.flags.writeable


@pytest.mark.parametrize(("copies", "tolerance"), [(1, 1e-9), (30, 0.03)])
def test_bound_is_the_perplexity_of_a_matrix_that_it_does_not_hold(copies, tolerance):
    matrix = scipy.sparse.vstack(copies * [X], "csr")
    model = LatentDirichletAllocation(TOPICS, random_state=0).fit(matrix)
    expected, held = model.perplexity(matrix), weakref.ref(matrix.data)
    del matrix
    assert held() is None
    assert model.bound_ == pytest.approx(expected, rel=tolerance)


def test_works_in_a_pipeline_under_a_grid_search_and_in_pyldavis():
    pipeline = make_pipeline(CountVectorizer(), LatentDirichletAllocation(random_state=0))
    grid = {"latentdirichletallocation__n_components": [2, TOPICS, 30]}
    best = GridSearchCV(pipeline, grid, cv=2).fit(TEXTS).best_estimator_
    assert best.transform(TEXTS[:3]).shape == (3, TOPICS)
    drawn = pyLDAvis.lda_model.prepare(best[1], best[0].transform(TEXTS), best[0], n_jobs=1)
    assert len(drawn.topic_coordinates) == TOPICS


def test_partial_fit_counts_every_batch_as_often_as_it_is_given():
    model = LatentDirichletAllocation(TOPICS, random_state=0)
    for first in 2 * [0, 100, 200]:
        model.partial_fit(X[first : first + 100]).partial_fit(X[[0]])
        tokens = model.components_.sum(axis=0) - TOPICS * model.topic_word_prior_
    np.testing.assert_allclose(tokens, 2 * COUNTS.sum(axis=0), rtol=1e-5, atol=1e-5)
    assert error_of(model.components_) < 0.06


@pytest.mark.parametrize(("topics", "first", "size"), [(TOPICS, 2, 10), (12, 5, 10), (30, 2, 300)])
def test_a_first_batch_of_fewer_documents_than_topics_leaves_no_two_alike(topics, first, size):
    def streamed(kind):
        model = kind(topics, total_samples=300, random_state=0).partial_fit(X[:first])
        for start in range(first, 300, size):
            model.partial_fit(X[start : start + size])
        return model

    model = streamed(LatentDirichletAllocation)
    counts = model.components_
    assert pdist(counts / counts.sum(axis=1, keepdims=True), "cityblock").min() > 0.1
    assert error_of(counts) < error_of(
        streamed(decomposition.LatentDirichletAllocation).components_
    )
    tokens = counts.sum(axis=0) - topics * model.topic_word_prior_
    np.testing.assert_allclose(tokens, COUNTS.sum(axis=0), rtol=1e-4, atol=1e-4)


def test_reports_its_passes_and_stops_by_perp_tol(capsys):
    model = LatentDirichletAllocation(TOPICS, max_iter=500, evaluate_every=2, verbose=1).fit(X)
    lines = capsys.readouterr().out.splitlines()
    assert 4 <= model.n_iter_ == len(lines) < 100
    assert ["perplexity" in line for line in lines[:3]] == [False, True, False]
    assert model.set_params(evaluate_every=-1, max_iter=7, verbose=0).fit(X).n_iter_ == 7


def test_survives_pickling_and_fork():
    model = LatentDirichletAllocation(TOPICS, n_jobs=2).fit(X)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.bound_ == model.perplexity(X)
    np.testing.assert_array_equal(copy.transform(X), after_fork(lambda: model.transform(X)))


@pytest.mark.parametrize(
    "arguments",
    [
        {"n_components": 0},
        {"max_iter": 0},
        {"doc_topic_prior": 0},
        {"topic_word_prior": 0},
        {"learning_method": "gibbs"},
        {"learning_offset": 0.5},
        {"random_state": -1},
        {"total_samples": 0},
        {"perp_tol": -1},
    ],
)
def test_refuses_what_it_cannot_honour(arguments):
    with pytest.raises(ValueError, match=r"must be|is batch or online"):
        LatentDirichletAllocation(**arguments).fit(X)
