"""latent.fasttext among threads, signals and other processes, and in the place of fasttext."""

import concurrent.futures
import copy
import multiprocessing
import os
import pickle
import pty
import signal
import subprocess
import sys
import threading
import time

import pytest
from labelled import SMALL, labelled_lines, unlabelled, write_lines
from latent import fasttext

TEXTS = unlabelled(300, 2)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("text") / "train.txt", labelled_lines(1500, 1))


@pytest.fixture
def model(text, tmp_path):
    fasttext.train_supervised(text, maxn=4, lr=1, **SMALL).save_model(tmp_path / "model.bin")
    return fasttext.load_model(tmp_path / "model.bin")


def answers(model):
    """The same lines, as a list and one by one."""
    labels, scores = model.predict(TEXTS, 2)
    listed = [(tuple(names), each.tolist()) for names, each in zip(labels, scores, strict=True)]
    assert listed == [
        (names, each.tolist()) for names, each in (model.predict(t, 2) for t in TEXTS)
    ]
    return listed


def test_a_pickle_needs_no_file_and_keeps_the_arguments(model, text, tmp_path):
    wanted, pickled = answers(model), pickle.dumps(model)
    (tmp_path / "model.bin").unlink()
    assert answers(pickle.loads(pickled)) == wanted
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(answers, (model,)) == wanted

    trained = fasttext.train_supervised(text, label="__label__l", lr=0.3, **SMALL)
    again = pickle.loads(pickle.dumps(trained))
    assert (again.lr, again.loss) == (0.3, fasttext.FastText.loss_name.softmax)
    assert again.get_line("__label__l9 __label__x") == (["__label__x", "</s>"], [])


def test_a_copy_is_changed_alone(model):
    for other in copy.copy(model), copy.deepcopy(model):
        other.quantize()
        assert other.is_quantized()
        assert not model.is_quantized()


def test_threads_share_a_model(model):
    wanted = answers(model)
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        assert list(pool.map(answers, [model] * 16)) == [wanted] * 16


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_may_be_forked_while_threads_predict(model):
    wanted, done = answers(model), threading.Event()

    def predict_until_done():
        while not done.is_set():
            model.predict(unlabelled(50, time.time_ns()))
            model.predict(TEXTS[0])

    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        try:
            running = [pool.submit(predict_until_done) for _ in range(3)]
            for _ in range(30):
                if (child := os.fork()) == 0:
                    try:
                        signal.alarm(20)
                        os._exit(answers(model) != wanted)
                    finally:
                        os._exit(1)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
    assert not any(each.exception() for each in running)


@pytest.mark.parametrize(
    "endless",
    [
        lambda model, text: fasttext.train_supervised(text, epoch=10**7, thread=2),
        lambda model, text: fasttext.train_unsupervised(text, epoch=10**7, bucket=99, thread=1),
        lambda model, text: fasttext.train_supervised(text, autotuneValidationFile=text, bucket=99),
        lambda model, text: model.quantize(text, cutoff=300, retrain=True, epoch=10**7),
        lambda model, text: model.predict([" ".join(TEXTS)] * 500_000),
    ],
)
def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c(model, text, endless):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    wanted, start = answers(model), time.monotonic()
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless(model, text)
    assert time.monotonic() - start < 20
    assert answers(model) == wanted


@pytest.mark.parametrize(
    ("terminal", "verbose", "shown"), [(True, 2, True), (True, 0, False), (False, 2, False)]
)
def test_progress_is_shown_only_on_a_terminal(text, terminal, verbose, shown):
    script = f"""
from latent import fasttext
fasttext.train_supervised({text!r}, autotuneValidationFile={text!r}, autotuneDuration=2, dim=4,
                          bucket=99, epoch=1, thread=1, verbose={verbose})
__import__("os").write(2, b"end")"""
    reader, writer = pty.openpty() if terminal else os.pipe()
    subprocess.run([sys.executable, "-c", script], stderr=writer, check=True)
    printed = b""
    while not printed.endswith(b"end"):
        printed += os.read(reader, 1 << 16)
    assert printed.startswith(b"\rtuning: ") if shown else printed == b"end"


def run_python(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_the_switch_replaces_an_installed_fasttext():
    result = run_python("""
import latent.as_fasttext, importlib.metadata, importlib.util
assert importlib.util.find_spec("fasttext")
import fasttext, fasttext.util
from fasttext.FastText import _FastText
assert fasttext is latent.fasttext and _FastText is fasttext.FastText._FastText
print(fasttext.util.__name__, importlib.metadata.version("fasttext-numpy2-wheel"))""")
    assert result.stdout == "latent.fasttext.util 0.9.3\n", result.stderr


def test_the_switch_refuses_to_come_too_late():
    assert "must be imported before" in run_python("import fasttext, latent.as_fasttext").stderr


@pytest.mark.parametrize(
    ("value", "module"),
    [
        ("1", "latent.fasttext"),
        ("true", "latent.fasttext"),
        ("0", "fasttext"),
        ("False", "fasttext"),
    ],
)
def test_the_variable_throws_the_switch_as_python_starts(monkeypatch, value, module):
    monkeypatch.setenv("LATENT_AS_FASTTEXT", value)
    site = os.path.dirname(os.path.dirname(os.path.dirname(fasttext.__file__)))
    script = f"import site; site.addsitedir({site!r}); import fasttext; print(fasttext.__name__)"
    assert run_python(script).stdout == module + "\n"
