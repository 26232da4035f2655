"""Viterbi decoding of sequences that no peer can hold, against ourselves on shorter ones."""

import shlex
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmark.harness import Bench, Command, Row, Workload, growth, run
from benchmark.hmm import Model

THREADS = 2
DEFAULT_LIMIT = 256  # Megabytes.


def billion(bench: Bench) -> Iterator[Row]:
    model = Model.random(2, 4, np.random.default_rng(1))
    model_file = bench.prepared("viterbi-billion.json", model.write)

    def decode(length: int) -> Command:
        draw: Command = ["hmm-sample", model_file, "--length", length, "--format", "chunks"]
        chunks = bench.prepared(f"viterbi-{length}.chunks", lambda to: run([*draw, "-o", to]))
        flags: Command = ["--format", "chunks", "-j", THREADS, "-o", bench.work / "decoded.chunks"]
        return ["hmm-viterbi", model_file, chunks, *flags]

    shorter, longer = decode(10**8), decode(10**9)
    yield growth(
        bench, "", shorter, longer, factor=10, threads=THREADS, most_megabytes=DEFAULT_LIMIT
    )


def past_32_bits(bench: Bench) -> Iterator[Row]:
    """One line from a pipe: a run of A, which the first state favours, and a G that it cannot emit.

    If the states cannot change, that last symbol decides them all.
    """
    length = 2**32 + 1000
    emission = np.array([[1, 0], [0.25, 0.75]])
    model_file = bench.work / "viterbi-32-bits.json"

    def decode(count: int) -> Command:
        source = f"echo '>x'; head -c {count} /dev/zero | tr '\\0' A; echo G"
        bed = bench.work / f"viterbi-{count}.bed"
        tool = ["hmm-viterbi", model_file, "--format", "bed", "-j", THREADS, "-o", bed]
        return ["bash", "-c", f"({source}) | {shlex.join(map(str, tool))}"]

    for name, stay, segments in (
        ("paths meet", 0.9, f"x\t0\t{length}\t0\nx\t{length}\t{length + 1}\t1\n"),
        ("paths never meet", 1.0, f"x\t0\t{length + 1}\t1\n"),
    ):
        transition = np.array([[stay, 1 - stay], [1 - stay, stay]])
        Model(np.array([0.5, 0.5]), transition, emission).write(model_file, "AG")
        row = growth(
            bench,
            name,
            decode(length // 40),
            decode(length),
            factor=40,
            threads=THREADS,
            most_megabytes=DEFAULT_LIMIT,
            target=None,
        )
        is_known = (bench.work / f"viterbi-{length}.bed").read_text() == segments
        yield replace(row, answer=f"the known path; {row.answer}", agrees=row.agrees and is_known)


WORKLOADS: dict[str, Workload] = {"viterbi-billion": billion, "viterbi-32-bits": past_32_bits}
