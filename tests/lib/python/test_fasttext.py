"""latent.fasttext gives the values, types and errors of fastText's own package."""

import functools
import gzip
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import fasttext as theirs
import fasttext.util
import numpy as np
import pytest
from labelled import SMALL, labelled_lines, unlabelled, write_lines
from latent import fasttext as ours

TEXTS = [
    *unlabelled(40, 3),
    "",
    " \t",
    "unknown wörds",
    "ka</s> </s>to mi\t</s> 語 文 да",
    "</s>",
    "ka __label__l1_Latn __label__no to\rmi\0su",
]
WORDS = ["ka", "kato", "語文", "unseen", "", "</s>", "a b"]
CLASSIFIERS = {
    "softmax": "-minn 2 -maxn 4 -wordNgrams 2",
    "hs": "-loss hs",
    "ova": "-loss ova -maxn 3",
    "pruned": "-minn 2 -maxn 4",
}
MODELS = [*CLASSIFIERS, "vectors"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The paths of texts, and of models that Debian's fastText has trained."""
    folder = tmp_path_factory.mktemp("files")
    paths = {
        "train": write_lines(folder / "train.txt", labelled_lines(1500, 1)),
        "test": write_lines(folder / "test.txt", [*labelled_lines(200, 2, 9), "no label"]),
    }
    for name in MODELS:
        command = "skipgram" if name == "vectors" else "supervised -lr 0.5"
        debian(f"{command} {CLASSIFIERS.get(name, '')}", paths["train"], folder / name)
        paths[name] = f"{folder / name}.bin"
    debian("quantize -cutoff 600 -qnorm", paths["train"], folder / "pruned")
    return paths | {"pruned": str(folder / "pruned.ftz")}


def debian(command, text, prefix, program="fasttext"):
    small = [word for name, value in SMALL.items() for word in (f"-{name}", str(value))]
    subprocess.run(
        [program, *command.split(), *small, "-input", text, "-output", prefix], check=True
    )


def assert_alike(got, wanted):
    assert type(got) is type(wanted)
    if isinstance(wanted, np.ndarray):
        assert (got.dtype, got.shape) == (wanted.dtype, wanted.shape)
        assert got.flags.writeable
        np.testing.assert_allclose(got, wanted, atol=2e-5, rtol=0)
    elif isinstance(wanted, dict):
        assert_alike(sorted(got.items()), sorted(wanted.items()))
    elif isinstance(wanted, list | tuple):
        for pair in zip(got, wanted, strict=True):
            assert_alike(*pair)
    else:
        assert got == (
            pytest.approx(wanted, abs=2e-5, nan_ok=True) if type(got) is float else wanted
        )


@pytest.fixture
def both(files, name):
    """Compares what a function gives for the model as each package loads it."""
    models = ours.load_model(files[name]), theirs.load_model(files[name])
    return lambda ask: assert_alike(*map(ask, models))


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize(("k", "threshold"), [(1, 0), (3, 0.2), (-1, 0.0), (np.int64(99), 1.5)])
def test_predictions(both, k, threshold):
    both(lambda model: [model.predict(text, k, threshold) for text in TEXTS])
    both(lambda model: model.predict(TEXTS, k=k, threshold=threshold))
    both(lambda model: (model.predict(TEXTS[:1], k), model.predict([])))
    raw = [text + end for text in TEXTS for end in ("", "\n", "\nto to")]
    both(lambda model: [model.f.predict(text, k, threshold, "strict") for text in raw])
    both(lambda model: [model.f.predict(text.encode(), k, threshold, "strict") for text in raw])
    both(lambda model: model.f.multilinePredict(raw, k, threshold, "strict"))


@pytest.mark.parametrize("name", ["softmax"])
@pytest.mark.parametrize("widest", [0x7F, 0xFF, 0x7FF, 0xFFFF, 0x10FFFF])
def test_every_kind_of_character_is_read_as_utf8(both, widest):
    """The n-grams of unknown words are hashed, so any wrong byte moves the scores."""
    edges = [0x7F, 0x80, 0xFF, 0x100, 0x7FF, 0x800, 0xD7FF, 0xE000, 0xFFFF, 0x10000, 0x10FFFF]
    letters = [chr(code) for code in [*edges, *range(33, 0xD000, 97)] if code <= widest]
    texts = ["a" * (i % 40) + each + "b" * (i % 7) for i, each in enumerate(letters)]
    texts += ["".join(letters) * 3, " ".join(texts), chr(widest) * 2049]
    sizes = list(map(sys.getsizeof, texts))
    both(lambda model: (model.predict(texts, 2), [model.predict(text, 2) for text in texts]))
    assert list(map(sys.getsizeof, texts)) == sizes  # No str has kept a copy.


@pytest.mark.parametrize("name", MODELS)
def test_the_vocabulary(both):
    both(lambda model: (model.words, model.labels, model.get_dimension(), model.is_quantized()))
    both(lambda model: (model.get_words(True), model.get_labels(include_freq=True)))
    both(lambda model: [(word in model, model.get_word_id(word)) for word in WORDS])
    both(lambda model: [(label in model, model.get_word_id(label)) for label in model.labels])
    both(lambda model: [model.get_subwords(word) for word in WORDS])
    both(lambda model: (model.get_line(TEXTS), model.get_line("ka </s> to")))
    both(lambda model: [getattr(model.f.getArgs(), name) for name in ("dim", "epoch", "lr", "t")])
    both(lambda model: (str(model.f.getArgs().loss), int(model.f.getArgs().model)))
    both(lambda model: hasattr(model, "lr"))


@pytest.mark.parametrize("name", ["softmax", "pruned"])
def test_the_numbers_of_labels_and_subwords(both):
    both(lambda model: [model.get_label_id(label) for label in [*model.labels, "absent"]])
    both(lambda model: [model.get_subword_id(ngram) for ngram in ("<ka", "語>", "")])


@pytest.mark.parametrize("name", MODELS)
def test_vectors(both):
    both(lambda model: [(model.get_word_vector(word), model[word]) for word in WORDS])
    # fastText gives a label a row after those of the words, even where there is none.
    both(lambda model: model.f.getArgs().bucket and model["__label__l1_Latn"])
    both(lambda model: [model.get_sentence_vector(text) for text in TEXTS])
    both(lambda model: [model.get_input_vector(row) for row in (0, 7, np.int64(500))])
    both(lambda model: model.get_nearest_neighbors("ka", 4))
    both(lambda model: len(model.get_nearest_neighbors("ka", -1)))
    both(lambda model: model.get_analogies("ka", "to", "mi"))


@pytest.mark.parametrize("name", ["softmax", "vectors"])
def test_matrices(both):
    both(lambda model: (model.get_input_matrix(), model.get_output_matrix()))
    both(
        lambda m: m.set_matrices(
            m.get_input_matrix()[:, :5] * 2.0, m.get_output_matrix()[:, 5:10] + 1
        )
    )
    both(lambda model: (model.get_dimension(), model["kato"], model.get_input_matrix()))


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_testing(both, files):
    both(lambda model: (model.test(files["test"]), model.test(files["test"], -1, 0.3)))
    both(lambda model: model.test_label(files["test"], k=2, threshold=0.1))


@pytest.mark.parametrize("name", ["hs", "ova"])
@pytest.mark.parametrize("k", [-1, 1])
def test_meters(both, files, k):
    def readings(model):
        meter = model.get_meter(files["test"], k)
        return [meter.score_vs_true(label) for label in model.labels] + [
            (
                meter.precision_recall_curve(label),
                meter.precision_at_recall(0.6, label),
                meter.recall_at_precision(0.7, label),
            )
            for label in [None, *model.labels]
        ]

    both(readings)


def test_tokenizing():
    for text in [*TEXTS, "\n", "a\n\nb \n c", "a\xa0b"]:
        assert_alike(ours.tokenize(text), theirs.tokenize(text))


def test_every_public_name_is_there():
    for mine, their in [
        (ours, theirs),
        (ours.FastText._FastText, theirs.FastText._FastText),
        (ours.FastText._Meter, theirs.FastText._Meter),
    ]:
        names = {name for name in dir(their) if not name.startswith("_")}
        assert names - set(dir(mine)) <= set(dir(__import__("__future__")))


def train(package, files, **options):
    return package.train_supervised(**{"input": files["train"]} | SMALL | options)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda ft, files: ft.load_model("absent.bin"),
        lambda ft, files: ft.load_model(files["train"]),
        lambda ft, files: ft.load_model("-"),
        lambda ft, files: ft.load_model(files["hs"]).predict("a\nb"),
        lambda ft, files: ft.load_model(files["hs"]).predict(["a", "b\n"]),
        lambda ft, files: ft.load_model(files["hs"]).predict(("a", "b")),
        lambda ft, files: ft.load_model(files["hs"]).predict(None),
        lambda ft, files: ft.load_model(files["hs"]).predict(b"a"),
        lambda ft, files: ft.load_model(files["hs"]).predict("\ud800"),
        lambda ft, files: ft.load_model(files["hs"]).predict(["a", "\ud800"]),
        lambda ft, files: ft.load_model(files["hs"]).predict(["a", None]),
        lambda ft, files: ft.load_model(files["hs"]).predict(["a", b"b"]),
        lambda ft, files: ft.load_model(files["hs"]).predict(["a </s> \n"]),
        lambda ft, files: ft.load_model(files["hs"]).predict("a", k=0),
        lambda ft, files: ft.load_model(files["hs"]).predict("a", k=-2),
        lambda ft, files: ft.load_model(files["hs"]).predict("a", k=1.5),
        lambda ft, files: ft.load_model(files["hs"]).get_sentence_vector("a\n"),
        lambda ft, files: ft.load_model(files["hs"]).get_line("a\n"),
        lambda ft, files: ft.load_model(files["hs"]).test("absent.txt"),
        lambda ft, files: ft.load_model(files["hs"]).save_model("absent/model.bin"),
        lambda ft, files: ft.load_model(files["hs"]).quantize(retrain=True),
        lambda ft, files: ft.load_model(files["pruned"]).get_output_matrix(),
        lambda ft, files: ft.load_model(files["vectors"]).predict("ka"),
        lambda ft, files: ft.load_model(files["vectors"]).quantize(),
        lambda ft, files: train(ft, files, input="absent.txt"),
        lambda ft, files: train(ft, files, input="/dev/null"),
        lambda ft, files: train(ft, files, loss="hinge"),
        lambda ft, files: train(ft, files, epochs=1),
        lambda ft, files: train(ft, files, dim="12"),
        lambda ft, files: train(ft, files, minCount=1, min_count=1),
        lambda ft, files: train(ft, files, lr=1e9),
        lambda ft, files: ft.train_supervised(),
        lambda ft, files: ft.train_unsupervised(files["train"], "glove"),
        lambda ft, files: ft.train_unsupervised(files["train"], seed=1),
        lambda ft, files: ft.cbow(files["train"]),
    ],
)
def test_a_mistake_raises_what_it_does_in_fasttext(files, mistake):
    with pytest.raises(Exception) as expected:  # noqa: B017
        mistake(theirs, files)
    with pytest.raises(expected.type):
        mistake(ours, files)


def test_what_would_crash_fasttext_is_an_error(files):
    model = ours.load_model(files["hs"])
    for row in -1, 10**6:
        with pytest.raises(IndexError):
            model.get_input_vector(row)
    with pytest.raises(ValueError, match="k must be"):
        model.get_nearest_neighbors("ka", 0)
    with pytest.raises(ValueError, match="no n-grams"):
        model.get_subword_id("ka")
    with pytest.raises(ValueError, match="output matrix must have 8 rows and 12 columns"):
        model.set_matrices(model.get_input_matrix(), model.get_output_matrix()[1:])
    with pytest.raises(ValueError, match="dsub"):
        model.quantize(dsub=0)
    with pytest.raises(ValueError, match="threads"):
        train(ours, files, thread=0)


def saved(model, folder):
    model.save_model(folder / "saved")
    return (folder / "saved").read_bytes()


def test_one_thread_trains_debians_bytes(files, tmp_path):
    softmax = train(ours, files, lr=0.5, minn=2, maxn=4, word_ngrams=2)
    assert saved(softmax, tmp_path) == Path(files["softmax"]).read_bytes()
    vectors = ours.train_unsupervised(Path(files["train"]), **SMALL)
    assert saved(vectors, tmp_path) == Path(files["vectors"]).read_bytes()

    debian("supervised", files["train"], tmp_path / "plain")
    debian("quantize -cutoff 400 -retrain -dsub 3 -lr 0.25", files["train"], tmp_path / "plain")
    plain = train(ours, files)
    words = plain.words
    plain.quantize(files["train"], cutoff=400, retrain=True, dsub=3, lr=0.25)
    assert saved(plain, tmp_path) == (tmp_path / "plain.ftz").read_bytes()
    assert len(words) > len(plain.words) == 400


def test_a_loaded_model_is_tested_and_retrained_on_labels_with_any_prefix(files, tmp_path):
    text = tmp_path / "text"
    text.write_text(Path(files["train"]).read_text().replace("__label__", "#"))
    train(ours, {"train": text}, label="#", lr=1).save_model(tmp_path / "model")
    mine, their = (package.load_model(str(tmp_path / "model")) for package in (ours, theirs))
    assert_alike(mine.test(text), their.test(str(text)))
    for model in mine, their:
        model.quantize(str(text), cutoff=300, retrain=True, thread=1, verbose=0)
    assert mine.test(text) == pytest.approx(their.test(str(text)), abs=0.01)


def test_turbos_options_are_those_of_the_tools(files, tmp_path):
    flags = "supervised -cropProb 0.5 -cropMin 2 -cropMax 4 -cropUnit word -normProb 0.25 -seed 3"
    debian(flags, files["train"], tmp_path / "tool", "ft-compat")
    options = {"crop_prob": 0.5, "cropMin": 2, "cropMax": 4, "cropUnit": "word", "normProb": 0.25}
    model = train(ours, files, seed=3, **options)
    assert saved(model, tmp_path) == (tmp_path / "tool.bin").read_bytes()


def test_a_trained_model_has_its_arguments(files):
    # With fewer threads, this fastText leaves part of its matrix as it finds the memory.
    def attributes(package):
        model = package.train_supervised(
            files["train"], 0.3, 7, label_prefix="__label__l", thread=11
        )
        own = {name: value for name, value in vars(model).items() if name != "f"}
        return own | {"loss": str(model.loss)}

    assert_alike(attributes(ours), attributes(theirs))


def test_autotune_leaves_the_winners_arguments(files, tmp_path):
    tuning = {"autotuneValidationFile": Path(files["test"]), "autotuneDuration": 2}
    winner = ours.train_supervised(files["train"], dim=8, bucket=999, thread=1, **tuning)
    names = ("lr", "dim", "epoch", "minn", "maxn", "wordNgrams", "bucket", "thread")
    again = ours.train_supervised(files["train"], **{name: getattr(winner, name) for name in names})
    assert saved(again, tmp_path) == saved(winner, tmp_path)

    small = train(ours, files, autotuneModelSize="30k", **tuning)
    assert small.is_quantized()
    assert len(saved(small, tmp_path)) <= 30_000


def test_labels_that_are_not_utf8_go_through_the_handler(tmp_path):
    (tmp_path / "text").write_bytes(b"__label__caf\xe9 th\xe9\n__label__tea tea\n" * 50)
    train(ours, {"train": tmp_path / "text"}, lr=1).save_model(tmp_path / "model")
    mine, their = (package.load_model(str(tmp_path / "model")) for package in (ours, theirs))
    for ask in [
        lambda model: model.predict("tea"),
        lambda model: model.predict(["tea", ""], 2, on_unicode_error="replace"),
        lambda model: model.get_words(on_unicode_error="ignore"),
    ]:
        assert_alike(ask(mine), ask(their))
    with pytest.raises(UnicodeDecodeError):
        mine.predict("tea", 2)


def test_a_compact_model_answers_as_in_the_tools(files, tmp_path):
    compact = tmp_path / "compact.bin"
    subprocess.run(["ft-quantize", files["softmax"], "--rows", "int8", "-o", compact], check=True)
    printed = subprocess.check_output(
        ["ft-predict", "--prob", compact], input="\n".join(TEXTS[:40]), text=True
    )
    model = ours.load_model(compact)
    answers = [model.predict(text) for text in TEXTS[:40]]
    assert [f"{label} {score:g}" for (label,), (score,) in answers] == printed.splitlines()
    whole = ours.load_model(files["softmax"]).get_input_matrix()
    np.testing.assert_allclose(model.get_input_matrix(), whole, atol=np.abs(whole).max() / 100)
    assert not model.is_quantized()
    with pytest.raises(ValueError, match="compact model"):
        model.quantize()


def test_a_large_models_file_may_be_touched_moved_and_saved_over_but_not_overwritten(
    files, tmp_path
):
    path, moved = tmp_path / "model.bin", tmp_path / "moved"
    train(ours, files, dim=50, wordNgrams=2, bucket=200_000).save_model(path)
    assert path.stat().st_size > 32 << 20
    model = ours.load_model(path)
    wanted = model.predict("kato")
    for change in path.touch, lambda: path.chmod(0o600), lambda: path.rename(moved):
        change()
        assert_alike(model.predict("kato"), wanted)
    model.save_model(moved)
    assert_alike(model.predict("kato"), wanted)

    model = ours.load_model(moved)
    moved.write_bytes(b"")
    for ask in model.predict, model.get_word_vector, lambda text: model.predict([text] * 2):
        with pytest.raises(ValueError, match="changed"):
            ask("kato")
    with pytest.raises(ValueError, match="changed"):
        model.save_model(moved)


def test_util(files):
    draw = np.random.default_rng(0)
    vectors, query = draw.normal(size=(50, 4)), draw.normal(size=4)
    banned = set(np.argsort(vectors @ query)[-3:])
    predicted, gold = [["a", "b"], ["c", "d"]], [["b"], ["c", "d", "e"]]
    for ask in [
        lambda util: util.find_nearest_neighbor(query, vectors, banned),
        lambda util: util.test(predicted, gold, k=2),
    ]:
        assert_alike(ask(ours.util), ask(fasttext.util))

    mine, their = (
        package.util.reduce_model(package.load_model(files["vectors"]), 3)
        for package in (ours, theirs)
    )
    # The sign of a principal component is arbitrary.
    np.testing.assert_allclose(np.abs(mine["kato"]), np.abs(their["kato"]), atol=1e-3)


def test_downloading_vectors(files, tmp_path, monkeypatch):
    whole = Path(files["vectors"]).read_bytes()
    (tmp_path / "cc.eo.300.bin.gz").write_bytes(gzip.compress(whole))
    (tmp_path / "cc.io.300.bin.gz").write_bytes(gzip.compress(whole)[:-99])
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.setenv("no_proxy", "*")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setattr(ours.util, "VECTORS_URL", f"http://127.0.0.1:{server.server_port}")
        assert Path(ours.util.download_model("eo")).read_bytes() == whole
        with pytest.raises(EOFError):
            ours.util.download_model("io")
        server.shutdown()
    assert [path.name for path in Path().iterdir()] == ["cc.eo.300.bin"]
    assert ours.util.download_model("eo") is None
    assert ours.util.download_model("eo", if_exists="ignore") == "cc.eo.300.bin"
