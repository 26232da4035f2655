"""Viterbi decoding of sequences that no peer can hold, against ourselves on shorter ones."""

import shlex
from collections.abc import Iterator

import numpy as np

from benchmark.harness import Bench, Command, Row, Workload, run, run_measured
from benchmark.hmm import Model

THREADS = 2
DEFAULT_LIMIT = 256  # Megabytes.


def billion(bench: Bench) -> Iterator[Row]:
    model = Model.random(2, 4, np.random.default_rng(1))
    model_file = bench.prepared("viterbi-billion.json", model.write)
    peaks: dict[int, float] = {}

    def decode(length: int) -> float:
        draw: Command = ["hmm-sample", model_file, "--length", length, "--format", "chunks"]
        chunks = bench.prepared(f"viterbi-{length}.chunks", lambda to: run([*draw, "-o", to]))
        flags: Command = ["--format", "chunks", "-j", THREADS, "-o", bench.work / "decoded.chunks"]
        seconds, peaks[length] = run_measured(["hmm-viterbi", model_file, chunks, *flags])
        return seconds

    shorter, longer = bench.race(lambda: decode(10**8), lambda: decode(10**9))
    yield Row(
        workload="viterbi-billion",
        peer="ten runs on 100 million",
        threads=THREADS,
        our_seconds=longer,
        peer_seconds=10 * shorter,
        target=0.9,
        answer=f"{peaks[10**9]:.0f} MB against {peaks[10**8]:.0f} MB",
        agrees=peaks[10**9] < DEFAULT_LIMIT,
    )


def past_32_bits(bench: Bench) -> Iterator[Row]:
    """One line from a pipe: a run of A, which the first state favours, and a G that it cannot emit.

    If the states cannot change, that last symbol decides them all. Each side runs once.
    """
    length = 2**32 + 1000
    emission = np.array([[1, 0], [0.25, 0.75]])
    model_file, bed = bench.work / "viterbi-32-bits.json", bench.work / "viterbi-32-bits.bed"

    def decode(count: int) -> tuple[float, float]:
        source = f"echo '>x'; head -c {count} /dev/zero | tr '\\0' A; echo G"
        tool = ["hmm-viterbi", model_file, "--format", "bed", "-j", THREADS, "-o", bed]
        return run_measured(["bash", "-c", f"({source}) | {shlex.join(map(str, tool))}"])

    for name, stay, segments in (
        ("paths meet", 0.9, f"x\t0\t{length}\t0\nx\t{length}\t{length + 1}\t1\n"),
        ("paths never meet", 1.0, f"x\t0\t{length + 1}\t1\n"),
    ):
        transition = np.array([[stay, 1 - stay], [1 - stay, stay]])
        Model(np.array([0.5, 0.5]), transition, emission).write(model_file, "AG")
        shorter, peak_before = decode(length // 40)
        longer, peak = decode(length)
        yield Row(
            workload=f"viterbi-32-bits, {name}",
            peer="40 runs on a fortieth",
            threads=THREADS,
            our_seconds=longer,
            peer_seconds=40 * shorter,
            target=None,
            answer=f"the known path; {peak:.0f} MB against {peak_before:.0f} MB",
            agrees=bed.read_text() == segments and peak < DEFAULT_LIMIT,
        )


WORKLOADS: dict[str, Workload] = {"viterbi-billion": billion, "viterbi-32-bits": past_32_bits}
