"""What users have reported of other LDA trainers, each tried on ours."""

import json
import os
import resource
import subprocess

import numpy as np
import pytest
import scipy.io
import scipy.sparse

BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, text=None):
    return subprocess.run(command.split(), input=text, text=True, capture_output=True, check=False)


def output(command, text=None):
    result = run(command, text)
    assert result.returncode == 0, result.stderr
    return result.stdout


def matrix(counts):
    counts = scipy.sparse.coo_matrix(counts)
    entries = zip(counts.row + 1, counts.col + 1, counts.data, strict=True)
    lines = [(*counts.shape, counts.nnz), *entries]
    return BANNER + "".join("{} {} {}\n".format(*line) for line in lines)


def planted(documents, topics=10, alpha=0.1, seed=0):
    """Documents from topics of 20 terms each."""
    rng = np.random.default_rng(seed)
    mixes = rng.dirichlet(np.broadcast_to(alpha, topics), documents)
    return rng.multinomial(80, np.repeat(mixes, 20, axis=1) / 20)


def train(counts, flags, model="m"):
    output(f"lda-train - {flags} -o {model}", matrix(counts))
    return json.loads(output(f"lda-topics {model} --json"))


def scores(counts, flags=""):
    heading, row = output(f"lda-eval m --test - {flags}", matrix(counts)).splitlines()
    return dict(zip(heading.split("\t"), row.split("\t"), strict=True))


def test_a_seed_gives_one_model(tmp_path):
    for name, threads in [("a", 1), ("b", 4), ("c", 4)]:
        train(planted(200), f"--topics 70 --passes 5 --seed 3 -j {threads}", name)
    assert len({(tmp_path / name).read_bytes() for name in "abc"}) == 1


def test_a_document_gets_the_same_topics_wherever_it_stands():
    others = planted(150)
    train(others, "--topics 10")
    document = np.pad([[2, 1]], [(0, 0), (0, 198)])
    alone = output("lda-infer m", matrix(document)).splitlines()
    rows = output("lda-infer m -j 3", matrix(np.vstack([document, document, others, document])))
    rows = [*alone, *rows.splitlines()[:2], rows.splitlines()[-1]]
    assert len({row.split("\t", 1)[1] for row in rows}) == 1


@pytest.mark.parametrize("schedule", ["", "--async"])
@pytest.mark.parametrize("chunksize", [1, 7, 8])
def test_more_threads_than_documents_do_not_stall(chunksize, schedule):
    command = f"lda-train - --topics 3 --chunksize {chunksize} --passes 100 -j 16 {schedule} -o m"
    output(command, matrix(planted(7)))
    assert run(command, matrix(planted(7))[:-2] + "x\n").returncode == 1


def test_a_model_past_the_memory_cap_is_refused_with_its_size():
    result = subprocess.run(
        ["bash", "-c", "ulimit -v 2000000; lda-train - --topics 1000 -o m"],
        input=BANNER + "2 1000000 2\n1 1 1\n2 1000000 1\n",
        text=True,
        capture_output=True,
        check=False,
    )
    assert result.returncode == 1
    assert "1000 topics by 1000000 terms" in result.stderr


def test_one_thread_means_one_thread(tmp_path):
    (tmp_path / "c.mm").write_text(matrix(planted(3000)))
    output("bzip2 -1 c.mm")
    command = "lda-train c.mm.bz2 --topics 10 --passes 99999 --eval-every 1 -j 1 -o m"
    with subprocess.Popen(command.split(), stderr=subprocess.PIPE, text=True) as trainer:
        next(line for line in trainer.stderr if "perplexity" in line)
        threads = os.listdir(f"/proc/{trainer.pid}/task")
        trainer.kill()
    assert len(threads) == 1


def test_alpha_is_learned_with_threads():
    truth = np.array([0.9, 0.1])
    model = train(planted(2000, 2, truth), "--topics 2 --alpha auto -j 4")
    learned = [topic["alpha"] for topic in sorted(model["topics"], key=lambda t: -t["share"])]
    assert 6 < learned[0] / learned[1] < 12
    assert 0.5 < sum(learned) < 2


@pytest.mark.parametrize("eta", [0.01, 0.3])
def test_eta_is_learned_with_threads(eta):
    rng = np.random.default_rng(0)
    mixes = rng.dirichlet(np.full(5, 0.05), 1000)
    counts = rng.multinomial(100, mixes @ rng.dirichlet(np.full(1000, eta), 5))
    assert eta / 2 < train(counts, "--topics 5 --eta auto -j 4")["eta"] < eta * 2


def test_late_words_keep_their_mass():
    counts = np.repeat([[1, 1, 0, 0], [0, 0, 1, 1]], 20, axis=0)
    model = train(counts, "--topics 100 --chunksize 20 --passes 1")
    output("lda-topics m --matrix -o m.mtx")
    topics = scipy.io.mmread("m.mtx")
    np.testing.assert_allclose(topics.sum(axis=1), 1, rtol=1e-6)
    np.testing.assert_allclose([t["share"] for t in model["topics"]] @ topics, 0.25, rtol=0.05)


def test_perplexity_prefers_the_true_number_of_topics():
    perplexity = {}
    for topics in (2, 10):
        train(planted(400), f"--topics {topics}")
        perplexity[topics] = float(scores(planted(100, seed=1))["perplexity"])
    assert perplexity[10] < 0.7 * perplexity[2]


def test_perplexity_does_not_depend_on_the_size_of_the_test_set():
    train(planted(200), "--topics 10")
    ten = planted(10, seed=1)
    once, tenfold = (scores(np.tile(ten, (n, 1)), "--split document") for n in (1, 10))
    assert once["perplexity"] == tenfold["perplexity"]


def test_one_topic_is_the_smoothed_unigram_model():
    train([[98, 0], [0, 0]], "--topics 1 --eta 1")
    expected = 1 / (0.999 * 1 / 100 + 0.001 / 2)
    assert float(scores([[0, 40]])["perplexity"]) == pytest.approx(expected, abs=0.05)


def test_coherence_counts_the_words_that_the_test_set_lacks():
    train([[3, 2, 1]], "--topics 1")
    row = scores([[9, 9, 0], [9, 0, 0]])
    assert (float(row["umass"]), row["missing_words"]) == (pytest.approx(np.log(0.5), 1e-3), "1")


def test_a_missing_size_line_is_named():
    result = run("lda-train - --topics 2 -o m", BANNER + "1 92 0.03\n")
    assert "stdin:2: the size line is missing" in result.stderr


def test_empty_documents_get_the_prior():
    corpus = BANNER + "3 2 1\n2 1 4\n"
    output("lda-train - --topics 2 --alpha 3,1 -o m", corpus)
    first, _, last = output("lda-infer m", corpus).splitlines()
    assert (first, last) == ("1\t0\t0.75\t0.25", "3\t0\t0.75\t0.25")


def test_inference_does_not_copy_the_model_again_and_again():
    """Counts fresh pages, which unlike seconds do not depend on the machine's load."""

    def pages(documents):
        entries = "".join(f"{row} {row} 1\n" for row in range(1, documents + 1))
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        output("lda-infer m -j 2", f"{BANNER}{documents} 200000 {documents}\n{entries}")
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before

    output("lda-train - --topics 16 --passes 1 -o m", BANNER + "1 200000 1\n1 1 1\n")
    assert pages(10_000) < 1.5 * pages(1000)
