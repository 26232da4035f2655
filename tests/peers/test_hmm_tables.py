"""The hmm- tools on the files of NumPy and Arrow, and hmm-eval beside scikit-learn and SciPy."""

import csv
import datetime
import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hmmlearn import _hmmc
from scipy.optimize import linear_sum_assignment
from sklearn import metrics


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    emission = {"type": "poisson", "columns": ["n"], "rates": [1, 9]}
    model = {"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]], "emission": emission}
    Path("m.json").write_text(json.dumps(model))


def run(command):
    return subprocess.check_output(command, shell=True, text=True)


@pytest.mark.parametrize("kind", ["f8", "f4", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1"])
def test_reads_every_type_of_array_from_a_file_or_a_pipe(kind):
    np.save("x.npy", np.array([0, 1, 12, 9, 0], kind))
    assert run("hmm-viterbi m.json x.npy") == "0 0 1 1 0\n"
    assert run("gzip < x.npy | hmm-viterbi m.json --input-format numbers") == "0 0 1 1 0\n"


def test_samples_are_arrays_that_numpy_reads():
    run("hmm-sample m.json -l 50 -o x.npy")
    rows = list(csv.DictReader(io.StringIO(run("hmm-sample m.json -l 50"))))
    assert np.load("x.npy").tolist() == [[float(row["n"])] for row in rows]


@pytest.mark.parametrize("states", [2, 10, 70])
@pytest.mark.parametrize("order", "CF")
def test_given_scores_have_hmmlearns_path(states, order):
    rng = np.random.default_rng(states)
    scores, priors = rng.dirichlet(np.full(states, 0.3), 3000), rng.dirichlet(np.ones(states))
    moves = np.where(np.eye(states), 0.9, 0.1 / (states - 1))
    np.save("p.npy", np.asarray(scores, order=order))
    np.savetxt("logs.txt", np.log(scores))
    for flags, logs in (
        ("p.npy", np.log(scores)),
        ("logs.txt --log", np.log(scores)),
        ("p.npy --priors " + ",".join(map(str, priors)), np.log(scores / priors)),
    ):
        score, path = _hmmc.viterbi(np.full(states, 1 / states), moves, logs)
        answer = json.loads(run(f"hmm-viterbi --stay 0.9 {flags} --format jsonl --scores"))
        assert answer["states"] == path.tolist()
        assert answer["path_score"] == pytest.approx(score, rel=1e-11)


def test_parquets_columns_are_carried_with_their_dates():
    times = [datetime.datetime(1969, 12, 31, 23, 59, 59, 5000), datetime.datetime(2024, 2, 29)]
    columns = {
        "day": [time.date() for time in times],
        "time": pa.array(times, pa.timestamp("ms")),
        "utc": pa.array(times, pa.timestamp("ns", "UTC")),
        "note": ["=a,b", None],
        "n": [14, None],
    }
    pq.write_table(pa.table(columns), "x.parquet")
    assert run("hmm-viterbi m.json x.parquet --format csv").splitlines() == [
        "day,time,utc,note,n,state",
        '1969-12-31,1969-12-31T23:59:59.005,1969-12-31T23:59:59.005000000Z,"\'=a,b",14,1',
        "2024-02-29,2024-02-29T00:00:00,2024-02-29T00:00:00Z,,,1",
    ]


@pytest.mark.parametrize(("golds", "guesses"), [(2, 2), (5, 9), (9, 4), (30, 30)])
def test_segments_are_scored_as_by_scikit_learn(golds, guesses):
    rng = np.random.default_rng(golds)
    gold, guess = (
        np.repeat(rng.integers(count, size=600), rng.integers(2, 9, 600))[:1200]
        for count in (golds, guesses)
    )
    for name, labels in (("gold.bed", gold), ("guess.bed", guess)):
        Path(name).write_text(
            "".join(f"c\t{i}\t{i + 1}\t{labels[i]}\n" for i in rng.permutation(1200))
        )
    report = json.loads(run("hmm-eval --segments guess.bed gold.bed --json"))
    assert report["accuracy"] == pytest.approx(metrics.accuracy_score(gold, guess))
    assert report["adjusted_rand"] == pytest.approx(metrics.adjusted_rand_score(gold, guess))
    for label in report["labels"]:
        of_label = gold == int(label["label"]), guess == int(label["label"])
        assert label["f1"] == pytest.approx(metrics.f1_score(*of_label))
    assert report["segments"]["gold"] == 1 + np.count_nonzero(np.diff(gold))

    counts = metrics.cluster.contingency_matrix(gold, guess)
    matched = json.loads(run("hmm-eval --segments guess.bed gold.bed --json --match"))
    assert matched["accuracy"] == pytest.approx(counts[linear_sum_assignment(-counts)].sum() / 1200)
