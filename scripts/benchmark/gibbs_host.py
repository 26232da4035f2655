"""The host's part of Gibbs sampling on a GPU. scripts/gpu/check times a real card."""

from collections.abc import Iterator

from benchmark.gibbs import SWEEPS, ours
from benchmark.harness import Bench, Command, Row, Workload, process, run
from benchmark.lda import THREADS
from benchmark.scaling import build_folder

DOCUMENTS, TERMS, TOKENS = 100_000, 50_000, 20_000_000
RATES = {100: 2.5e9, 1024: 1e9}
"""The tokens a second that an H100 should reach, by the number of topics."""


def host_alone(bench: Bench) -> Iterator[Row]:
    draw = build_folder() / "draw-corpus"
    matrix = bench.prepared("drawn.mm", lambda to: run([draw, to, DOCUMENTS, TERMS, 1]))
    idle: Command = ["env", f"LD_PRELOAD={build_folder()}/lib/liblatent-idle-gpu.so"]
    for topics, rate in RATES.items():
        command = [*idle, *ours(matrix, bench.work / "idle.lda", topics, THREADS), "--device=cuda"]
        (seconds,) = bench.race(process(command))
        peer = "our sweeps at an H100's target"
        yield Row(
            f"{topics} topics", peer, THREADS, seconds, SWEEPS * TOKENS / rate, None, "", True
        )


WORKLOADS: dict[str, Workload] = {"gibbs-host": host_alone}
