"""LdaMulticore beside lda-train, gensim's class and the programs that take gensim's models."""

import bz2
import logging
import pickle
import sys

import gensim
import numpy as np
import pyLDAvis.gensim_models
import pytest
import scipy.sparse
from gensim.corpora import Dictionary, MmCorpus
from latent import LdaMulticore
from planted_topics import COUNTS, TERMS, TOPICS, after_fork, error_of, tool

WORDS = Dictionary([[f"w{term:03}" for term in range(TERMS)]])
TEXTS = [[WORDS[term] for term in np.repeat(range(TERMS), row)] for row in COUNTS]
BAGS = [WORDS.doc2bow(text) for text in TEXTS]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    MmCorpus.serialize(str(folder / "c.mm"), BAGS)
    WORDS.save_as_text(str(folder / "words"))
    return folder


@pytest.fixture(scope="module")
def ours():
    return LdaMulticore(BAGS, TOPICS, WORDS, random_state=0)


@pytest.fixture(scope="module")
def twin(ours):
    """gensim's model with our topics and priors."""
    model = gensim.models.LdaModel(
        None, TOPICS, WORDS, alpha=ours.alpha, eta=ours.eta, random_state=0
    )
    model.state.sstats[:] = ours.state.get_lambda() - ours.eta
    model.sync_state()
    return model


def saved(model, folder):
    model.save(folder / "saved.lda")
    return (folder / "saved.lda").read_bytes()


def lda_train(files, flags):
    return tool("lda-train", files / "c.mm", "--vocab", files / "words", *flags.split(), "-o", "-")


def outline(value):
    """The types of a nested answer."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape
    if isinstance(value, list):
        return list, outline(value[0])
    return tuple(map(outline, value)) if isinstance(value, tuple) else type(value)


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({}, ""),
        (
            {"passes": 3, "chunksize": 50, "iterations": 9},
            "--passes 3 --chunksize 50 --iterations 9",
        ),
        ({"decay": 0.7, "offset": 8, "workers": 3}, "--decay 0.7 --offset 8"),
        ({"gamma_threshold": 0.5, "eval_every": 1}, "--gamma-threshold 0.5"),
        ({"alpha": "auto", "eta": "auto"}, "--alpha auto --eta auto"),
        ({"alpha": "asymmetric", "eta": [0.1] * TERMS}, "--alpha asymmetric --eta 0.1"),
        ({"alpha": "symmetric", "eta": "symmetric"}, f"--alpha symmetric --eta {1 / TOPICS}"),
        ({"alpha": np.arange(1, 7), "batch": True}, "--alpha 1,2,3,4,5,6 --batch"),
        ({"update_every": 0, "passes": 5}, "--batch --passes 5"),
        ({"algorithm": "gibbs", "iterations": 40}, "--algorithm gibbs --sweeps 40"),
    ],
)
def test_trains_the_file_of_lda_train(files, arguments, flags):
    model = LdaMulticore(BAGS, TOPICS, WORDS, random_state=4, **arguments)
    assert saved(model, files) == lda_train(files, f"--topics {TOPICS} --seed 4 {flags}")


def test_every_form_of_a_corpus_gives_one_model(files, ours, monkeypatch):
    (files / "c.mm.bz2").write_bytes(bz2.compress((files / "c.mm").read_bytes()))
    monkeypatch.setattr(MmCorpus, "__iter__", None)  # The file must be read natively.
    for corpus in (
        MmCorpus(str(files / "c.mm")),
        MmCorpus(str(files / "c.mm.bz2")),
        (reversed(bag) for bag in BAGS),
        [np.array(bag, float) for bag in BAGS],
    ):
        model = LdaMulticore(corpus, TOPICS, WORDS, random_state=0)
        assert saved(model, files) == saved(ours, files)


def test_a_subclass_of_mmcorpus_is_iterated(files):
    class Doubled(MmCorpus):
        def __iter__(self):
            return ([(term, 2 * count) for term, count in bag] for bag in super().__iter__())

    model = LdaMulticore(Doubled(str(files / "c.mm")), TOPICS)
    assert (model.state.get_lambda() - model.eta).sum() == pytest.approx(2 * COUNTS.sum())


def test_finds_the_planted_topics_at_least_as_well_as_gensim(ours):
    theirs = gensim.models.LdaModel(BAGS, TOPICS, WORDS, passes=5, random_state=0, eval_every=None)
    assert error_of(ours.get_topics()) < min(0.06, error_of(theirs.get_topics()))
    gibbs = LdaMulticore(BAGS, TOPICS, WORDS, algorithm="gibbs", iterations=200, random_state=0)
    assert error_of(gibbs.get_topics()) < 0.06


def test_loads_the_file_of_lda_train_and_answers_as_lda_infer(files):
    (files / "m.lda").write_bytes(lda_train(files, "--topics 4"))
    model = LdaMulticore.load(files / "m.lda")
    assert model.id2word.doc2bow([*TEXTS[3], "unknown"]) == BAGS[3]
    rows = tool("lda-infer", files / "m.lda", files / "c.mm").splitlines()
    answers = model.get_document_topics(MmCorpus(str(files / "c.mm")), minimum_probability=0)
    shares = [[share for _, share in topics] for topics in answers]
    np.testing.assert_allclose(shares, np.loadtxt(rows)[:, -4:], rtol=1e-4)


def test_a_loaded_models_dictionary_knows_its_stems_and_phrases(tmp_path):
    lines = [f"social security, {word}, w{i}" for i in range(20) for word in ("taxes", "tax")]
    (tmp_path / "text").write_text("\n".join(lines))
    flags = ["--language", "en", "--stem", "--phrases", "--topics", "2"]
    tool("lda-train", tmp_path / "text", *flags, "-o", tmp_path / "m.lda")
    model = LdaMulticore.load(tmp_path / "m.lda")
    copies = pickle.loads(pickle.dumps(model)).id2word, pickle.loads(pickle.dumps(model.id2word))
    for words in model.id2word, *copies:
        for document in ["social", "security", "taxed"], "Social Security is taxed.":
            assert {words[term] for term, _ in words.doc2bow(document)} == {
                "social_security",
                "tax",
            }


def test_an_update_is_that_of_lda_train_and_may_repeat_documents(files):
    model = LdaMulticore(num_topics=TOPICS, id2word=WORDS, random_state=0)
    with pytest.raises(ValueError, match="no documents yet"):
        model.get_topics()
    model.update(BAGS[:100])
    model.save(files / "base.lda")
    MmCorpus.serialize(str(files / "more.mm"), BAGS[100:], id2word=WORDS)
    model.update(BAGS[100:], passes=2)
    model.update([])
    update = "--update", files / "base.lda", "--passes", 2, "-o", "-"
    assert saved(model, files) == tool("lda-train", files / "more.mm", *update)
    model.update(BAGS)
    assert (model.state.get_lambda() - model.eta).sum() == pytest.approx(2 * COUNTS.sum())
    assert error_of(model.get_topics()) < 0.06


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.get_topics(),
        lambda model: (model.alpha, model.eta, model.num_terms, model.num_topics),
        lambda model: model.state.get_lambda(),
        lambda model: model.get_topic_terms(2),
        lambda model: model.show_topic(2, topn=3),
        lambda model: model.show_topic(2, topn=None),
        lambda model: model.show_topics(formatted=False),
        lambda model: model.print_topics(),
        lambda model: model.get_term_topics(model.show_topic(0)[0][0]),
        lambda model: model[BAGS[1]],
        lambda model: model[[]],
        lambda model: list(model[BAGS]),
        lambda model: (model[BAGS][5], len(model[BAGS])),
        lambda model: model.get_document_topics(BAGS[1], per_word_topics=True),
        lambda model: model.inference(BAGS[:7]),
        lambda model: model.inference(iter(BAGS[:7]), collect_sstats=True),
        lambda model: (model.log_perplexity(BAGS[:9]), model.bound(BAGS[:9])),
        lambda model: model.top_topics(BAGS, topn=5),
        lambda model: model.diff(model),
    ],
)
def test_answers_have_the_types_and_shapes_of_gensims(ours, twin, call):
    assert outline(call(ours)) == outline(call(twin))


def test_describes_topics_as_gensim_does(ours, twin):
    assert ours.print_topics(num_words=5) == twin.print_topics(num_words=5)
    np.testing.assert_allclose(ours.get_topics(), twin.get_topics(), rtol=1e-5)
    assert [len(ours.show_topics(count)) for count in (0, 1, 5, -1)] == [0, 1, 5, TOPICS]
    assert [len(ours.show_topic(0, count)) for count in (0, 999)] == [0, TERMS]
    assert ours.diff(twin, normed=False, diagonal=True)[0] == pytest.approx(0, abs=1e-5)
    term = ours.get_topic_terms(3)[0][0]
    np.testing.assert_allclose(ours.get_term_topics(term), twin.get_term_topics(term), rtol=0.02)
    for (words, score), (their_words, their_score) in zip(
        ours.top_topics(BAGS, topn=5), twin.top_topics(BAGS, topn=5), strict=True
    ):
        assert [word for _, word in words] == [word for _, word in their_words]
        assert score == their_score


def test_fits_and_scores_documents_as_gensim_does(ours, twin):
    (gamma, tokens), (their_gamma, their_tokens) = (m.inference(BAGS, True) for m in (ours, twin))
    assert np.abs(gamma - their_gamma).sum() < 0.03 * COUNTS.sum()
    assert np.abs(tokens - their_tokens).sum() < 0.03 * COUNTS.sum()
    np.testing.assert_allclose(tokens.sum(axis=0), COUNTS.sum(axis=0), rtol=1e-4)
    for total in (None, 1000):
        expected = twin.log_perplexity(BAGS[:50], total)
        assert ours.log_perplexity(BAGS[:50], total) == pytest.approx(expected, rel=1e-3)
    expected = twin.bound(BAGS[:50], subsample_ratio=3)
    assert ours.bound(BAGS[:50], subsample_ratio=3) == pytest.approx(expected, rel=1e-3)

    _, ranked, phis = ours.get_document_topics(BAGS[2], None, 0.0, per_word_topics=True)
    for (term, count), (_, topics), (same_term, phi) in zip(BAGS[2], ranked, phis, strict=True):
        assert (same_term, sum(dict(phi).values())) == (term, pytest.approx(count, rel=1e-5))
        assert topics == sorted(dict(phi), key=dict(phi).get, reverse=True)


def test_a_long_corpus_is_answered_in_order_however_it_is_given(ours, tmp_path):
    MmCorpus.serialize(str(tmp_path / "long.mm"), 8 * BAGS)
    expected = 8 * [ours[bag] for bag in BAGS]
    assert list(ours[MmCorpus(str(tmp_path / "long.mm"))]) == expected
    assert list(ours[iter(8 * BAGS)]) == expected
    assert list(ours[BAGS][3:9]) == expected[3:9]
    assert list(ours[MmCorpus(str(tmp_path / "long.mm"))][[9, 3]]) == [expected[9], expected[3]]
    pair = BAGS[1][:2]
    assert list(ours[[pair, pair]]) == [ours[pair], ours[iter(pair)]]


@pytest.mark.parametrize("coherence", ["u_mass", "c_v"])
def test_gensim_measures_its_coherence(ours, twin, files, coherence):
    ours.save(files / "coherent.lda")
    scores = [
        gensim.models.CoherenceModel(
            model, texts=TEXTS[1:17] + TEXTS[18:-1], coherence=coherence, topn=5, processes=1
        ).get_coherence()
        for model in (twin, ours, LdaMulticore.load(files / "coherent.lda"))
    ]
    assert scores == 3 * [pytest.approx(scores[0])]


def test_pyldavis_draws_it(ours):
    drawn = pyLDAvis.gensim_models.prepare(ours, BAGS, WORDS, sort_topics=False, n_jobs=1)
    sizes = (ours.state.get_lambda() - ours.eta).sum(axis=1)
    np.testing.assert_allclose(drawn.topic_coordinates.Freq, 100 * sizes / sizes.sum(), atol=0.5)


def test_survives_pickling_and_fork(ours):
    copy = pickle.loads(pickle.dumps(ours))
    assert (copy.print_topics(), list(copy[BAGS])) == (ours.print_topics(), list(ours[BAGS]))
    assert after_fork(lambda: list(ours[BAGS])) == list(ours[BAGS])
    retrained = after_fork(lambda: LdaMulticore(BAGS, TOPICS, WORDS, workers=2, random_state=0))
    assert retrained.print_topics() == ours.print_topics()


@pytest.mark.parametrize(
    "arguments",
    [
        {"minimum_probability": 0, "dtype": np.float64, "passes": np.int64(2), "eta": "auto"},
        {"per_word_topics": True, "minimum_phi_value": 0.5, "alpha": np.full(TOPICS, 0.2)},
        {"algorithm": "gibbs", "iterations": 20, "random_state": np.random.RandomState(1)},
    ],
)
def test_a_saved_model_answers_and_goes_on_as_before(tmp_path, arguments):
    model = LdaMulticore(BAGS[:200], TOPICS, WORDS, **{"random_state": 1} | arguments)
    model.save(tmp_path / "m.lda")
    (tmp_path / "latest").symlink_to("m.lda")
    loaded = LdaMulticore.load(tmp_path / "latest")
    assert (loaded[BAGS[1]], outline(loaded[BAGS[1]])) == (model[BAGS[1]], outline(model[BAGS[1]]))
    for each in model, loaded:
        each.update(BAGS[200:])
    assert saved(loaded, tmp_path) == saved(model, tmp_path)


def test_the_arguments_of_a_model_never_go_to_the_next_of_its_name(files, tmp_path):
    path = tmp_path / "m.lda"
    LdaMulticore(BAGS, 2, passes=1, per_word_topics=True).save(path)
    path.write_bytes(lda_train(files, "--topics 2 --passes 2"))
    assert not LdaMulticore.load(path).per_word_topics
    (tmp_path / "m.lda.args.json").write_text("{")
    with pytest.raises(ValueError, match=r"args\.json: damaged"):
        LdaMulticore.load(path)


@pytest.mark.parametrize("words", ["oil", "", b"oil", ["oil", "of"], [("oil", 1)]])
def test_words_are_no_document(ours, words):
    with pytest.raises(TypeError, match="as doc2bow gives"):
        ours[words]


def test_words_may_be_missing_or_be_any_that_gensim_takes(tmp_path):
    bags = [[(0, 5), (1, 3)], [(4, 6)]]
    assert LdaMulticore(bags, 1).show_topic(0, 1)[0][0] == "4"
    model = LdaMulticore(bags, 1, {0: "", 1: "\n", 4: "fig", 5: "oak", 6: "oak", 7: "\udce9"})
    assert [word for word, _ in model.show_topic(0, 3)] == ["fig", "", "\n"]
    model.save(tmp_path / "m.lda")
    assert LdaMulticore.load(tmp_path / "m.lda").print_topic(0, 2) == '0.425*"fig" + 0.355*"#1"'


def test_seeds_follow_numpy_unless_they_are_numbers():
    def topics(random_state):
        return LdaMulticore(BAGS, 3, passes=1, random_state=random_state).get_topics().tobytes()

    assert topics(None) != topics(None)
    assert topics(np.random.RandomState(1)) == topics(np.random.RandomState(1))


def test_eval_every_logs_the_fit(caplog):
    with caplog.at_level(logging.INFO):
        LdaMulticore(BAGS, TOPICS, passes=4, chunksize=100, eval_every=6)
    (_, earlier), (last_step, later) = (record.args for record in caplog.records)
    assert last_step == 12
    assert later < earlier


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"eta": np.arange(1, TERMS + 1)}, "same for all terms"),
        ({"eta": 0}, "above 0"),
        ({"eta": "asymmetric"}, "eta can be"),
        ({"alpha": [1, 2]}, "alpha has 2 numbers"),
        ({"alpha": -1}, "must be from"),
        ({"passes": 0}, "passes must be"),
        ({"chunksize": 2.5}, "chunksize must be"),
        ({"decay": 2}, "decay must be"),
        ({"workers": 0}, "workers must be"),
        ({"update_every": 2}, "update_every must be"),
        ({"dtype": np.float16}, "dtype must be"),
        ({"algorithm": "mallet"}, "algorithm must be"),
        ({"algorithm": "gibbs", "passes": 3}, "only iterations"),
        ({"algorithm": "gibbs", "corpus": [[(0, 0.5)]]}, "whole counts"),
        ({"corpus": [[(TERMS, 1)]]}, "151 terms"),
        ({"corpus": [[(0, -1)]]}, "out of range"),
        ({"corpus": [[(0.5, 1)]]}, "whole number"),
        ({"id2word": Dictionary()}, "no words"),
        ({"id2word": {-1: "fig", **WORDS}}, "below 0"),
        ({"corpus": scipy.sparse.csr_array(COUNTS)}, "Sparse2Corpus"),
        ({"corpus": [[], []]}, "no document"),
        ({"corpus": TEXTS}, "as doc2bow gives"),
        ({"callbacks": []}, "callbacks"),
    ],
)
def test_refuses_what_it_cannot_honour(arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        LdaMulticore(**{"corpus": BAGS, "num_topics": TOPICS, "id2word": WORDS} | arguments)


def test_needs_only_numpy():
    script = """
import sys, latent
latent.LdaMulticore([[(0, 3), (1, 2)], [(2, 4)]], 2).print_topics()
latent.hmm.CategoricalHMM(2).fit([[0], [1], [1]]).predict([[0]])
print(sorted({"gensim", "hmmlearn", "scipy", "sklearn"} & set(sys.modules)))
"""
    assert tool(sys.executable, "-c", script) == b"[]\n"


def test_a_run_of_few_updates_keeps_up_with_gensim():
    def error(model_class):
        settings = {"passes": 3, "chunksize": 2000, "eval_every": None}
        models = (model_class(BAGS, TOPICS, random_state=seed, **settings) for seed in range(4))
        return np.mean([error_of(model.get_topics()) for model in models])

    assert error(LdaMulticore) < error(gensim.models.LdaModel) + 0.1


def test_save_keeps_the_words_that_came_after_training(tmp_path):
    model = LdaMulticore(BAGS, TOPICS, passes=1)
    model.save(tmp_path / "m.lda")
    assert LdaMulticore.load(tmp_path / "m.lda").state.model.words == []
    model.id2word = {term: f"word{term}" for term in range(TERMS + 5)}
    model.save(tmp_path / "m.lda")
    assert LdaMulticore.load(tmp_path / "m.lda").show_topic(0) == model.show_topic(0)


def test_a_change_to_a_prior_is_not_lost(ours):
    for prior in ours.alpha, ours.eta:
        with pytest.raises(ValueError, match="read-only"):
            prior[:] = 5
