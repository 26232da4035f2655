"""CategoricalHMM beside hmmlearn's class and the hmm- tools."""

import json
import pickle

import numpy as np
import pytest
from hmmlearn import hmm as hmmlearn
from latent import _core, hmm
from latent.hmm._base import HOOKS
from numpy.testing import assert_allclose, assert_array_equal
from planted_topics import after_fork, tool
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

TABLES = "startprob_", "transmat_", "emissionprob_"
SYMBOLS = 5


def assert_alike(value, expected, **tolerances):
    """NumPy 1 has no `strict` in assert_allclose."""
    value, expected = np.asarray(value), np.asarray(expected)
    assert (value.shape, value.dtype) == (expected.shape, expected.dtype)
    assert_allclose(value, expected, **tolerances)


def drawn(module, states, seed=0, **arguments):
    """The same model in either package, for one seed."""
    rng = np.random.default_rng(seed)
    model = module.CategoricalHMM(states, **arguments)
    model.startprob_ = rng.dirichlet(np.ones(states))
    model.transmat_ = (rng.dirichlet(np.ones(states), states) + np.eye(states)) / 2
    model.emissionprob_ = rng.dirichlet(np.ones(SYMBOLS), states)
    return model


LENGTHS = [700, 1, 2, 297]
X = drawn(hmm, 3, seed=9).sample(sum(LENGTHS), random_state=0)[0]


def write_sequences(path):
    rows = np.split(X.ravel(), np.cumsum(LENGTHS)[:-1])
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.mark.parametrize("states", [1, 3, 11])
@pytest.mark.parametrize("lengths", [None, LENGTHS])
def test_answers_as_hmmlearn_does(states, lengths):
    ours, theirs = drawn(hmm, states), drawn(hmmlearn, states)
    for method in ("score", "aic", "bic", "predict", "predict_proba", "decode", "score_samples"):
        answers = [getattr(model, method)(X, lengths) for model in (ours, theirs)]
        parts = [answer if isinstance(answer, tuple) else [answer] for answer in answers]
        for value, expected in zip(*parts, strict=True):
            assert_alike(value, expected, rtol=1e-8, err_msg=method)
    score, states = ours.decode(X, lengths, algorithm="map")
    assert_array_equal(states, theirs.decode(X, lengths, algorithm="map")[1])
    assert score == pytest.approx(theirs.score(X, lengths))
    assert_allclose(ours.get_stationary_distribution(), theirs.get_stationary_distribution().real)


def test_a_long_sequence_has_the_posteriors_of_hmmlearn():
    long = drawn(hmm, 3).sample(120_000, random_state=1)[0]
    ours, theirs = drawn(hmm, 3), drawn(hmmlearn, 3, implementation="scaling")
    assert_allclose(ours.predict_proba(long), theirs.predict_proba(long), rtol=1e-8)
    assert ours.score(long) == pytest.approx(theirs.score(long), rel=1e-10)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"params": "te"},
        {"params": "s"},
        {"startprob_prior": np.array([1, 2, 3]), "transmat_prior": 1 + 9 * np.eye(3)},
        {"emissionprob_prior": np.arange(1, 16).reshape(3, 5), "transmat_prior": 0.9},
    ],
)
def test_each_iteration_is_that_of_hmmlearn(arguments):
    ours, theirs = (
        drawn(module, 3, init_params="", n_iter=6, tol=-np.inf, **arguments).fit(X, LENGTHS)
        for module in (hmm, hmmlearn)
    )
    for name in TABLES:
        assert_alike(getattr(ours, name), getattr(theirs, name), atol=1e-9)
    assert_allclose(ours.monitor_.history, theirs.monitor_.history)
    assert (ours.monitor_.iter, ours.monitor_.converged) == (6, theirs.monitor_.converged)


@pytest.mark.parametrize(
    ("arguments", "flags"), [({}, ""), ({"n_iter": 9, "tol": 0.5}, "--iterations 9 --tolerance .5")]
)
def test_trains_the_file_of_hmm_train(tmp_path, capsys, arguments, flags):
    model = hmm.CategoricalHMM(3, random_state=4, verbose=True, **arguments).fit(X, LENGTHS)
    model.save(tmp_path / "m.json")
    flags += f" --states 3 --seed 4 --report {tmp_path}/report"
    expected = json.loads(tool("hmm-train", write_sequences(tmp_path / "x"), *flags.split()))
    del expected["provenance"]
    assert json.loads((tmp_path / "m.json").read_text()) == expected
    assert capsys.readouterr().err == (tmp_path / "report").read_text()


def test_fits_from_scratch_at_least_as_well_as_hmmlearn():
    ours, theirs = (m.CategoricalHMM(3, n_iter=50, random_state=0) for m in (hmm, hmmlearn))
    assert ours.fit(X).score(X) >= theirs.fit(X).score(X)
    assert ours.n_features == SYMBOLS


def test_draws_only_the_parts_that_it_is_told_to():
    model = hmm.CategoricalHMM(3, init_params="e", params="te", n_features=7, emissionprob_prior=2)
    model.startprob_ = [1, 0, 0]
    model.transmat_ = np.array([[0.5, 0.5, 0], [0, 0.5, 0.5], [0, 0, 1]])
    model.fit(X, LENGTHS)
    assert model.startprob_ == [1, 0, 0]
    assert_array_equal(model.transmat_ > 0, [[1, 1, 0], [0, 1, 1], [0, 0, 1]])
    assert model.emissionprob_.shape == (3, 7)
    assert np.isfinite(model.score([[6]]))


def test_a_file_keeps_its_names_and_answers_as_the_tools(tmp_path):
    path, names = tmp_path / "m.json", {"states": ["x", "y", "z"], "symbols": list("ACGTU")}
    drawn(hmm, 3).save(path)
    paths = tool("hmm-viterbi", path, write_sequences(tmp_path / "x")).split()
    assert_array_equal(hmm.CategoricalHMM.load(path).predict(X, LENGTHS), np.array(paths, int))
    sample = tool("hmm-sample", path, "-l", 99, "--seed", 5).split()
    assert_array_equal(drawn(hmm, 3).sample(99, 5)[0].ravel(), np.array(sample, int))

    path.write_text(json.dumps(json.loads(path.read_text()) | names))
    model = hmm.CategoricalHMM.load(path)
    assert model.symbol_names_ == names["symbols"]
    before = model.score(X)
    model.fit(X).save(path)
    assert json.loads(path.read_text()).items() >= names.items()
    assert hmm.CategoricalHMM.load(path).score(X) > before


def test_builds_the_engines_model_only_after_a_change(monkeypatch):
    built, build = [], _core.Hmm.from_tables
    monkeypatch.setattr(_core.Hmm, "from_tables", lambda *parts: built.append(1) or build(*parts))
    ours, theirs = drawn(hmm, 3), drawn(hmmlearn, 3)
    for changes, name in enumerate(TABLES, 1):
        for model in (ours, theirs):
            getattr(model, name)[:] = getattr(model, name)[::-1]
        assert ours.score(X) == pytest.approx(theirs.score(X))
        assert_array_equal(ours.predict_proba(X).argmax(1), theirs.predict_proba(X).argmax(1))
        assert len(built) == changes


def test_can_be_cross_validated():
    ours, theirs = (
        cross_val_score(module.CategoricalHMM(1), X, cv=2) for module in (hmm, hmmlearn)
    )
    assert_allclose(ours, theirs)


@pytest.mark.parametrize("hook", HOOKS)
def test_refuses_a_hook_that_it_would_not_call(hook):
    assert hasattr(hmmlearn.CategoricalHMM, hook)
    mixin = type("Mixin", (), {hook: print})
    for bases, methods in [((), {hook: print}), ((mixin,), {})]:
        with pytest.raises(TypeError, match=hook):
            type("Custom", (*bases, hmm.CategoricalHMM), methods)
    with pytest.raises(AttributeError, match=hook):
        setattr(hmm.CategoricalHMM(), hook, print)


def test_a_subclass_may_add_methods_but_the_monitor_only_reports():
    model = type("Custom", (hmm.CategoricalHMM,), {"describe": print})(2, n_iter=3, tol=0).fit(X)
    assert model.monitor_.iter == 3
    with pytest.raises(AttributeError, match="set n_iter"):
        model.monitor_ = hmm.ConvergenceMonitor()
    with pytest.raises(AttributeError):
        model.monitor_.tol = 1


def test_samples_have_hmmlearns_form():
    ours, theirs = drawn(hmm, 3), drawn(hmmlearn, 3)
    for value, expected in zip(ours.sample(50), theirs.sample(50), strict=True):
        assert (value.dtype, value.shape) == (expected.dtype, expected.shape)
    assert not np.array_equal(ours.sample(50)[0], ours.sample(50)[0])
    assert [ours.sample(5, currstate=state)[1][0] for state in range(3)] == [0, 1, 2]


def test_can_be_changed_in_place_cloned_pickled_and_forked():
    model = drawn(hmm, 3, n_iter=4).fit(X)
    assert model.get_params().keys() == hmmlearn.CategoricalHMM().get_params().keys()
    assert clone(model).get_params() == model.get_params()
    assert pickle.loads(pickle.dumps(model)).score(X) == model.score(X)
    assert after_fork(lambda: model.score(X)) == model.score(X)
    model.emissionprob_[:] = np.eye(SYMBOLS)[0]
    assert model.score(X) == -np.inf
    for method in (model.predict, model.predict_proba):
        with pytest.raises(ValueError, match="sequence 0, index 2: no path"):
            method([[0], [0], [1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.score([[0], [-1]]), "from 0"),
        (lambda model: model.score([[0.0]]), "integers"),
        (lambda model: model.score([[2**32]]), "integers"),
        (lambda model: model.score([0, 1]), "shape"),
        (lambda model: model.score([[0, 1], [1, 0]]), "one column"),
        (lambda model: model.bic([[0, 1, 1]]), "one column"),
        (lambda model: model.predict([[SYMBOLS]]), "symbol 5"),
        (lambda model: model.predict(X, [3]), "do not add up"),
        (lambda model: model.predict(X, [1001, -1]), "lengths must"),
        (lambda model: model.decode(X, algorithm="best"), "algorithm must"),
        (lambda model: model.set_params(n_components=2).score(X), r"shape \(2,\)"),
        (lambda model: model.set_params(n_features=2).fit(X), "symbol 4"),
        (lambda model: model.set_params(params="m").fit(X), "names no part"),
        (lambda model: model.set_params(n_iter=-1).fit(X), "n_iter must"),
        (lambda model: model.set_params(covariance_type="full"), "no parameter"),
        (lambda model: clone(model).score(X), "not fitted"),
        (lambda model: setattr(model, "startprob_", [1, 1, 1]) or model.sample(), "sums to 3"),
    ],
)
def test_refuses_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call(drawn(hmm, 3))


@pytest.mark.parametrize(("init_params", "names"), [("", ["up", "down"]), ("ste", [])])
def test_states_keep_their_names_unless_all_is_drawn_anew(init_params, names):
    symbols = [[0], [1], [1], [0]]
    model = hmm.CategoricalHMM(2, random_state=0).fit(symbols)
    model.state_names_, model.init_params = ["up", "down"], init_params
    assert list(model.fit(symbols).state_names_) == names


def test_a_failed_fit_keeps_the_names():
    model = hmm.CategoricalHMM(2, random_state=0).fit([[0], [1], [1], [0]])
    model.state_names_, model.n_iter = ["up", "down"], "many"
    with pytest.raises((TypeError, ValueError)):
        model.fit([[0], [1]])
    assert model.state_names_ == ["up", "down"]
