"""ChromHMM's sample beside ChromHMM, and the segments of phage lambda.

ChromHMM's training time comes from the difference between two runs, and ours is a whole process.
"""

import json
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmark import peers
from benchmark.harness import Bench, Call, Command, Row, Workload, capture, process, run

SAMPLE = Path("/usr/share/doc/chromhmm/examples/SAMPLEDATA_HG18")
LAMBDA = Path("/usr/share/doc/bowtie2/examples/reference/lambda_virus.fa.gz")
STATES = 10
FEW, MANY, OURS = 1, 11, 40
"""Iterations."""


def chromatin(bench: Bench) -> Iterator[Row]:
    peer, folder = peers.chromhmm(), bench.work / "chromhmm"
    shutil.rmtree(folder, ignore_errors=True)
    model = folder / f"model_{STATES}.txt"

    def learning(iterations: int) -> Command:
        flags = f"-p 1 -d -1 -r {iterations} -nobed -nobrowser -noenrich -noimage -noautoopen"
        return [*peer.command, "LearnModel", *flags.split(), SAMPLE, folder, STATES, "hg18"]

    flags: Command = ["--iterations", OURS, "--tolerance", 0, "-j", 1]
    ours: Command = ["hmm-train", SAMPLE, "--init", model, *flags, "-o", folder / "fitted.json"]
    few, many, seconds = bench.race(process(learning(FEW)), process(learning(MANY)), process(ours))
    yield Row("training", peer.name, 1, seconds, (many - few) * OURS / (MANY - FEW), 10, "", True)

    cells = [path.name.partition("_")[0] for path in sorted(SAMPLE.iterdir())]

    def decode() -> float:
        flags: Command = ["--posterior", "-j", 1, "-o"]
        return sum(
            run(["hmm-viterbi", model, *SAMPLE.glob(f"{cell}_*"), *flags, folder / f"{cell}.bed"])
            for cell in cells
        )

    def segments(name: str) -> list[list[str]]:
        return [line.split()[:4] for line in (folder / name).read_text().splitlines()]

    theirs = process([*peer.command, "MakeSegmentation", model, SAMPLE, folder])
    seconds, peer_seconds = bench.race(decode, theirs)
    is_same = all(
        segments(f"{cell}.bed") == segments(f"{cell}_{STATES}_segments.bed") for cell in cells
    )
    count = sum(len(segments(f"{cell}.bed")) for cell in cells)
    yield Row(
        "segments",
        peer.name,
        1,
        seconds,
        peer_seconds,
        None,
        f"the same {count:,} segments",
        is_same,
    )


def phage(bench: Bench) -> Iterator[Row]:
    """The familiar fit has a log-likelihood of -66,680.3, and 6 segments."""
    peers.from_debian("bowtie2-examples")
    model = bench.work / "lambda.json"
    bases = "".join(capture(["zcat", LAMBDA]).stdout.decode().splitlines()[1:])
    symbols = np.array(["ACGT".index(base) for base in bases]).reshape(-1, 1)
    peer = partial(CategoricalHMM, 2, n_iter=500, random_state=0, implementation="scaling")
    theirs = Call(lambda: peer().fit(symbols).score(symbols))
    seconds, peer_seconds = bench.race(
        process(["hmm-train", "--states", 2, LAMBDA, "-j", 1, "-o", model]), theirs
    )
    likelihood = json.loads(capture(["hmm-show", model, LAMBDA, "--json"]).stdout)["log_likelihood"]
    count = len(capture(["hmm-viterbi", model, LAMBDA, "--format", "bed"]).stdout.splitlines())
    notes = f"{count} segments at {likelihood:,.1f}; its one start ends at {theirs.answer:,.1f}"
    yield Row(
        "",
        peers.library("hmmlearn"),
        1,
        seconds,
        peer_seconds,
        None,
        "at least -66,680.3",
        likelihood > -66_680.35,
        notes,
    )


WORKLOADS: dict[str, Workload] = {"chromhmm": chromatin, "lambda": phage}
