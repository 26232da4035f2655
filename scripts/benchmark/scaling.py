"""How far each job could scale: its work over its span at 32 threads, and its gain from two."""

import hashlib
import itertools
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmark import corpora, ft_data, ft_filter, lda
from benchmark.ft_predict import model_for, text_for
from benchmark.harness import Bench, Call, Command, Row, Workload, capture, run, run_measured
from benchmark.hmm import Model

MANY = 32
SWEEPS = 100
STATES = 16
DECODED = 100_000_000
TRAINED = 20_000_000
ITERATIONS = 5
# Bytes of the model for each unit of input, if no cache held any of it.
NGRAM_ROWS_OF_A_BYTE = 4 * 256 * 4
TOPIC_ROW = 112 * 4
HMM_SYMBOL = 16


@dataclass(frozen=True)
class Job:
    case: str
    target: float
    command: Callable[[Path], Command]
    """Writes only into this folder."""
    bytes_moved: float


@dataclass(frozen=True)
class Account:
    work: float
    span: float
    megabytes: float
    digest: str


def build_folder() -> Path:
    return Path(shutil.which("ft-predict") or "").parents[1]


def accounted(command: Command, report: Path, threads: int) -> Command:
    preload = build_folder() / "lib/liblatent-span.so"
    settings = f"LATENT_THREADS={threads}", f"LATENT_SPAN={report}", f"LD_PRELOAD={preload}"
    return ["env", *settings, *command]


def work_and_span(text: str) -> tuple[float, float]:
    work, span = map(float, text.partition("\n")[0].split())
    return work, span


def emptied(bench: Bench, name: str) -> Path:
    shutil.rmtree(bench.work / name, ignore_errors=True)
    (bench.work / name).mkdir()
    return bench.work / name


def digest_of(folder: Path) -> str:
    """Without the report of the run, which has its seconds."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name != "stats")
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def account(bench: Bench, job: Job, threads: int) -> Account:
    out, report = emptied(bench, "scaling"), bench.work / f"span-{threads}.txt"
    _, megabytes = run_measured(accounted(job.command(out), report, threads))
    return Account(*work_and_span(report.read_text()), megabytes, digest_of(out))


def side_by_side(bench: Bench, job: Job, processes: int, threads: int) -> float:
    """The seconds for each run of the job, when so many run at once."""
    folders = [emptied(bench, f"scaling-{index}") for index in range(processes)]
    commands = [["env", f"LATENT_THREADS={threads}", *map(str, job.command(f))] for f in folders]

    def run_all() -> None:
        for tool in [subprocess.Popen(command) for command in commands]:
            if tool.wait() != 0:
                raise subprocess.CalledProcessError(tool.returncode, tool.args)

    return Call(run_all)() / processes


def measure(bench: Bench, job: Job) -> Iterator[Row]:
    """Whatever disturbs a run only adds to its work and span, so the least of each counts."""
    alone, apart, two = bench.race(
        lambda: side_by_side(bench, job, 1, 1),
        lambda: side_by_side(bench, job, 2, 1),
        lambda: side_by_side(bench, job, 1, 2),
    )
    of_two = digest_of(bench.work / "scaling-0")
    laps = range(bench.runs if alone < bench.patience else 1)
    accounts = [account(bench, job, threads) for _ in laps for threads in (1, MANY)]
    one, many = min(accounts[::2], key=lambda each: each.work), accounts[1::2]
    work, span = min(each.work for each in many), min(each.span for each in many)
    same = {of_two, *(each.digest for each in accounts)}
    of_thread = (many[0].megabytes - one.megabytes) / (MANY - 1)
    notes = f"{job.bytes_moved / 1e9 / work:.1f} GB a second of work; {of_thread:.1f} MB a thread"
    yield Row(
        job.case, "our work", MANY, span, work, job.target, "identical bytes", len(same) == 1, notes
    )
    yield Row(job.case, "our work on one thread", MANY, work, one.work, 1 / 1.3, "", True)
    # The span allows a gain between these two (Brent's theorem).
    least, most = work / (span + (work - span) / 2), min(2, work / span)
    gain = f"{alone / two:.2f}x one thread, where the span says {least:.2f}x to {most:.2f}x"
    yield Row(job.case, "our two processes", 2, two, apart, 0.9, "", True, gain)


def known_span(bench: Bench) -> Iterator[Row]:
    report = bench.work / "span-known.txt"
    printed = capture(accounted([build_folder() / "known-span"], report, MANY)).stdout.decode()
    known, measured = work_and_span(printed), work_and_span(report.read_text())
    agrees = all(abs(ours / true - 1) < 0.05 for ours, true in zip(measured, known, strict=True))
    answer = f"within 5% of {known[0] / known[1]:.3g}x"
    yield Row("", "our work", MANY, measured[1], measured[0], None, answer, agrees)


def filtering(bench: Bench) -> Iterator[Job]:
    rules = ft_filter.rules(bench)
    moved = NGRAM_ROWS_OF_A_BYTE * len(text_for(bench, "manuals").read_text())
    for suffix, is_uneven in itertools.product(ft_filter.WRITERS, (False, True)):
        folder = (ft_filter.uneven_shards if is_uneven else ft_filter.shards)(bench, suffix)

        def command(out: Path, folder: Path = folder) -> Command:
            return ft_filter.filtering(folder, rules, out)

        yield Job(f"`.{suffix}`" + (", one is half" if is_uneven else ""), 24, command, moved)


def writing(*words: str | int | Path) -> Callable[[Path], Command]:
    return lambda out: [*words, "-q", "-o", out / "output"]


def labelling(bench: Bench) -> Iterator[Job]:
    model, text = model_for(bench, "manuals"), text_for(bench, "manuals")
    packed = bench.prepared("manuals.txt.zst", lambda to: run(["zstd", "-c", text], to))
    moved = NGRAM_ROWS_OF_A_BYTE * len(text.read_text())
    for case, path in ("plain", text), ("zstd", packed):
        yield Job(case, 24, writing("ft-predict", model, path, "--prob"), moved)


def classifier_training(bench: Bench) -> Iterator[Job]:
    text = ft_data.corpus(bench, "manuals-train")
    flags = ft_data.TRAININGS["manuals"][1].split()
    moved = 2 * 2 * NGRAM_ROWS_OF_A_BYTE * len(text.read_text())  # Read and written in two epochs.
    yield Job("`train-manuals`", 16, writing("ft-train", "-input", text, *flags), moved)


def wiki_entries(bench: Bench) -> int:
    with lda.wiki(bench, 35_000).matrix.open() as lines:
        return int(next(line for line in lines if not line.startswith("%")).split()[2])


def training(bench: Bench) -> Iterator[Job]:
    rows = TOPIC_ROW * wiki_entries(bench)
    algorithms: dict[str, tuple[list[str | int], float]] = {
        "vb": (["--passes", 1], 3 * rows),
        "gibbs": (["--algorithm", "gibbs", "--sweeps", SWEEPS], 1.5 * SWEEPS * rows),
    }
    for corpus in lda.wiki(bench, 35_000), lda.packed_wiki(bench):
        for name, (flags, moved) in algorithms.items():
            inputs = corpus.matrix, "--vocab", corpus.words
            command = writing("lda-train", *inputs, "--topics", lda.TOPICS, *flags)
            yield Job(f"{name}, `{''.join(corpus.matrix.suffixes)}`", 20, command, moved)


def documents(bench: Bench) -> Iterator[Job]:
    text, corpus = corpora.find(bench, "manuals.txt"), lda.wiki(bench, 35_000)
    model = bench.prepared("wiki.lda", lambda to: run(corpus.ours(to)))
    yield Job(
        "lda-corpus", 16, writing("lda-corpus", text, "--tokenized"), 10 * text.stat().st_size
    )
    moved = TOPIC_ROW * wiki_entries(bench)
    yield Job("lda-infer", 16, writing("lda-infer", model, corpus.matrix), moved)


def random_model(bench: Bench, seed: int) -> Path:
    model = Model.random(STATES, STATES, np.random.default_rng(seed))
    return bench.prepared(f"scaling-{seed}.json", model.write)


def sample(bench: Bench, symbols: int, length: int | None) -> Path:
    length = length or symbols
    sizes: Command = ["--count", symbols // length, "--length", length]
    command: Command = ["hmm-sample", random_model(bench, 1), *sizes]
    return bench.prepared(f"scaling-{symbols}-{length}.txt", partial(run, command))


def sequences(bench: Bench) -> Iterator[Job]:
    model, start = random_model(bench, 1), random_model(bench, 2)
    for shape, length in ("one long", None), ("many short", 40):
        command = writing("hmm-viterbi", model, sample(bench, DECODED, length))
        yield Job(f"hmm-viterbi, {shape}", 16, command, HMM_SYMBOL * DECODED)
        text = sample(bench, TRAINED, length)
        command = writing("hmm-train", text, "--init", start, "--iterations", ITERATIONS)
        yield Job(f"hmm-train, {shape}", 16, command, ITERATIONS * HMM_SYMBOL * TRAINED)


def workload(jobs: Callable[[Bench], Iterator[Job]]) -> Workload:
    return lambda bench: (row for job in jobs(bench) for row in measure(bench, job))


JOBS: dict[str, Workload] = {
    "span-filter": workload(filtering),
    "span-predict": workload(labelling),
    "span-ft-train": workload(classifier_training),
    "span-lda-train": workload(training),
    "span-documents": workload(documents),
    "span-sequences": workload(sequences),
}
WORKLOADS = {"span-known": known_span} | JOBS
