"""Viterbi decoding beside hmmlearn.

hmmlearn is timed on `decode` alone, with the symbols in memory; hmm-viterbi as a whole process.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmark import peers
from benchmark.harness import Bench, Contestant, Row, Workload, figure, process, run, same_bytes
from benchmark.hmm import Ints, Model, read_text, write_text

Random = np.random.Generator
MakeModel = Callable[[Random], Model]

BASES = "ACGT"
SHORT_LENGTH = 24  # On average, as of a sentence.


def dense(states: int, symbols: int) -> MakeModel:
    return lambda rng: Model.random(states, symbols, rng)


def sticky(rng: Random) -> Model:
    """GC content. Its states are hard to tell apart, so paths take hundreds of symbols to meet."""
    transition = np.array([[0.9999, 0.0001], [0.0001, 0.9999]])
    emission = np.array([[0.2, 0.3, 0.3, 0.2], [0.3, 0.2, 0.2, 0.3]])
    return Model(np.array([0.5, 0.5]), transition, emission)


def three_edges(is_ring: bool) -> MakeModel:
    """Each of 1,024 states stays, or moves to the next, or else skips it or jumps anywhere."""

    def make(rng: Random) -> Model:
        states = np.arange(1024)
        jumps = 2 if is_ring else rng.integers(2, len(states), len(states))
        weights = rng.dirichlet([4, 4, 4], len(states))
        transition = np.zeros((len(states), len(states)))
        for step, weight in zip((0, 1, jumps), weights.T, strict=True):
            transition[states, (states + step) % len(states)] = weight
        return replace(Model.random(len(states), 4, rng), transition=transition)

    return make


def never_merging(states: int, stay: float) -> MakeModel:
    """A left-to-right model, or the identity if `stay` is 1."""
    transition = stay * np.eye(states) + (1 - stay) * np.eye(states, k=1)
    transition[-1, -1] = 1
    return lambda rng: replace(Model.random(states, 4, rng), transition=transition)


def write_fasta(symbols: Ints, path: Path) -> None:
    text = np.frombuffer(BASES.encode(), dtype=np.uint8)[symbols].tobytes()
    path.write_bytes(
        b"\n".join([b">one", *(text[i : i + 60] for i in range(0, len(text), 60)), b""])
    )


@dataclass(frozen=True)
class Decoding:
    """A workload. Its length takes hmmlearn about five seconds or more."""

    name: str
    make_model: MakeModel
    length: int
    targets: tuple[float | None, float | None] = (None, None)
    """From a chunk file to a chunk file, on one thread and on two."""
    is_short: bool = False
    """Whether `length` counts short sequences, instead of the symbols of one long one."""
    make_source: MakeModel | None = None
    """The model that the symbols are drawn from, if it is another."""

    def __call__(self, bench: Bench) -> Iterator[Row]:
        rng = np.random.default_rng(1)
        model = self.make_model(rng)
        lengths = 1 + rng.poisson(SHORT_LENGTH - 1, self.length) if self.is_short else None
        inputs = self.prepare(bench, model, lengths, rng)
        symbols = read_text(inputs["text"][1])

        def output(form: str, threads: int) -> Path:
            return bench.work / f"{self.name}-decoded-{threads}-{form}"

        def ours(form: str, threads: int) -> Contestant:
            flags = ["--format", "chunks" if form == "chunks" else "text", "-j", str(threads)]
            return process(["hmm-viterbi", *inputs[form], *flags, "-o", output(form, threads)])

        def as_text(form: str, threads: int) -> Path:
            if form != "chunks":
                return output(form, threads)
            unchunked = bench.work / f"{self.name}-unchunked.text"
            run(["hmm-chunk", "--unchunk", output(form, threads), "-o", unchunked])
            return unchunked

        peer = model.hmmlearn_decoding(symbols, lengths)
        entries = [(form, threads) for form in inputs for threads in (1, 2)]
        theirs, *all_ours = bench.race(peer, *(ours(*entry) for entry in entries))
        seconds = dict(zip(entries, all_ours, strict=True))

        decoded = output("text", 2)
        mine, best = (model.score(symbols, p, lengths) for p in (read_text(decoded), peer.answer))
        for threads, target in enumerate(self.targets, 1):
            same_path = all(same_bytes(as_text(form, threads), decoded) for form in inputs)
            yield Row(
                case="",
                peer=peers.library("hmmlearn"),
                threads=threads,
                our_seconds=seconds["chunks", threads],
                peer_seconds=theirs,
                target=target,
                answer="score within 1e-9",
                agrees=same_path and math.isclose(mine, best, rel_tol=1e-9),
                notes=", ".join(
                    f"{figure(theirs / seconds[form, threads])}x from {form}"
                    for form in inputs
                    if form != "chunks"
                ),
            )

    def prepare(
        self, bench: Bench, model: Model, lengths: Ints | None, rng: Random
    ) -> dict[str, tuple[Path, Path]]:
        """The model and the input for each form of input."""

        def draw(to: Path) -> None:
            source = self.make_source(rng) if self.make_source else model
            total = self.length if lengths is None else int(lengths.sum())
            write_text(source.sample(total, rng), to, lengths)

        def file(suffix: str, make: Callable[[Path], object]) -> Path:
            return bench.prepared(f"{self.name}-input.{suffix}", make)

        numbered = file("json", model.write)
        text = file("txt", draw)
        chunks = file("chunks", lambda to: run(["hmm-chunk", text, "-o", to]))
        inputs = {"chunks": (numbered, chunks), "text": (numbered, text)}
        if model.emission.shape[1] == len(BASES) and lengths is None:
            lettered = file("bases.json", lambda to: model.write(to, BASES))
            inputs["FASTA"] = (lettered, file("fa", lambda to: write_fasta(read_text(text), to)))
        return inputs


DECODINGS = [
    Decoding("viterbi-2", dense(2, 4), 100_000_000, (6, 10)),
    Decoding("viterbi-8", dense(8, 4), 30_000_000, (6, 10)),
    Decoding("viterbi-16", dense(16, 32), 12_000_000, (6, 10)),
    Decoding("viterbi-64", dense(64, 64), 2_000_000, (6, 10)),
    Decoding("viterbi-256", dense(256, 256), 60_000, (6, 10)),
    Decoding("viterbi-sticky", sticky, 100_000_000),
    Decoding("viterbi-short", dense(8, 4), 1_000_000, (10, 10), is_short=True),
    Decoding("viterbi-words", dense(44, 20_000), 200_000, is_short=True),
    Decoding("viterbi-ring", three_edges(is_ring=True), 3000, (100, 100)),
    Decoding("viterbi-scattered", three_edges(is_ring=False), 3000, (100, 100)),
    Decoding("viterbi-identity", never_merging(2, 1), 100_000_000, make_source=dense(2, 4)),
    Decoding("viterbi-chain", never_merging(8, 0.999), 30_000_000, make_source=dense(8, 4)),
]
WORKLOADS: dict[str, Workload] = {decoding.name: decoding for decoding in DECODINGS}
