"""Long calls show progress, let other threads run and stop on Ctrl-C."""

import io
import itertools
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from labelled import SMALL, labelled_lines, write_lines
from latent import LatentDirichletAllocation, LdaMulticore, _progress
from latent.hmm import CategoricalHMM

BAGS = 50 * [[(0, 3), (1, 2)], [(2, 4)]]
ENDLESS = 10**9
SYMBOLS = np.random.default_rng(0).integers(4, size=(10**7, 1))


class Terminal(io.StringIO):
    def isatty(self):
        return True


def large_hmm():
    rng, model = np.random.default_rng(0), CategoricalHMM(300)
    model.startprob_ = rng.dirichlet(np.ones(300))
    model.transmat_ = rng.dirichlet(np.ones(300), 300)
    model.emissionprob_ = rng.dirichlet(np.ones(4), 300)
    return model


@pytest.mark.parametrize(
    ("phase", "call"),
    [
        ("reading", lambda: LdaMulticore(itertools.repeat([], ENDLESS), 2)),
        ("training", lambda: LdaMulticore(BAGS, 2, passes=ENDLESS)),
        ("sampling", lambda: LdaMulticore(BAGS, 2, algorithm="gibbs", iterations=ENDLESS)),
        ("training", lambda: LatentDirichletAllocation(2, max_iter=ENDLESS).fit(np.eye(9))),
        ("start", lambda: CategoricalHMM(3, n_iter=ENDLESS, tol=0).fit(SYMBOLS[:999])),
        ("scoring", lambda: large_hmm().score(SYMBOLS)),
        ("decoding", lambda: large_hmm().predict(SYMBOLS)),
        ("decoding", lambda: large_hmm().decode(SYMBOLS, algorithm="map")),
    ],
)
def test_another_thread_sees_the_progress_and_interrupts(monkeypatch, phase, call):
    terminal, start = Terminal(), time.monotonic()
    monkeypatch.setenv("LATENT_THREADS", "2")  # On many more, a decoding could end too soon.
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0.3)

    def interrupt():
        while f"\r{phase}" not in terminal.getvalue() and time.monotonic() < start + 20:
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    signal.signal(signal.SIGINT, former)
    assert time.monotonic() < start + 20
    assert terminal.getvalue().endswith(" \r")  # The line is wiped.


@pytest.mark.parametrize(
    "call",
    [
        "latent.LatentDirichletAllocation(2, max_iter=10**9).fit(np.eye(9))",
        "latent.LdaMulticore(50 * [[(0, 1), (1, 2)]], 2, passes=10**9, eval_every=1)",
        "latent.LdaMulticore(itertools.repeat([]), 2)",
        "latent.hmm.CategoricalHMM(2, n_iter=5).fit([[0], [1], [1]])",
        "classifier.predict('ka to')",
        "classifier.predict(['ka to ' * 99] * 10**5)",
    ],
)
def test_python_may_exit_while_a_daemon_thread_is_in_a_call(call, tmp_path):
    text = write_lines(tmp_path / "train.txt", labelled_lines(100, 1))
    script = f"""
import itertools, sys, threading, time, latent, numpy as np
from latent import fasttext
classifier = fasttext.train_supervised({text!r}, maxn=4, **{SMALL})
{call.partition("(")[0]}
def repeat():
    while True: {call}
threading.Thread(target=repeat, daemon=True).start()
class SlowToGo:
    def __del__(self, sleep=time.sleep): sleep(0.5)
sys.slow = SlowToGo()
time.sleep(0.3)"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
