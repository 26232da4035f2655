"""Viterbi decoding beside hmmlearn and pylibhmm.

They are timed on decoding alone, with the symbols in memory. hmm-viterbi is timed as a whole
process, from a chunk file to a chunk file.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmark import peers
from benchmark.harness import (
    Bench,
    Row,
    Workload,
    figure,
    in_scratch,
    lengthen,
    process,
    run,
    same_bytes,
)
from benchmark.hmm import Ints, Libhmm, Model, describe_scaling, read_text, sample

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


def write_fasta(text: Path, path: Path) -> None:
    bases = text.read_bytes().translate(bytes.maketrans(b"0123", BASES.encode()), b" \n")
    path.write_bytes(
        b"\n".join([b">one", *(bases[i : i + 60] for i in range(0, len(bases), 60)), b""])
    )


def write_short_sequences(source: Path, count: int, path: Path) -> Ints:
    """Cuts one long sequence into lines, and returns their lengths."""
    lengths = 1 + np.random.default_rng(1).poisson(SHORT_LENGTH - 1, count)
    sample(source, int(lengths.sum()), path)
    text = np.fromfile(path, np.uint8)
    text[np.flatnonzero(text == ord(" "))[np.cumsum(lengths)[:-1] - 1]] = ord("\n")
    text.tofile(path)
    return lengths


@dataclass(frozen=True)
class Decoding:
    """A workload."""

    make_model: MakeModel
    length: int
    """Of the peers' input, which takes hmmlearn about five seconds or more."""
    targets: tuple[float | None, float | None] = (None, None)
    """Against hmmlearn, on one thread and on two."""
    is_short: bool = False
    """Whether `length` counts short sequences, instead of the symbols of one long one."""
    make_source: MakeModel | None = None
    """The model that the symbols are drawn from, if it is another."""

    def __call__(self, bench: Bench) -> Iterator[Row]:
        return in_scratch(self.measure)(bench)

    def measure(self, bench: Bench, folder: Path) -> Iterator[Row]:
        rng = np.random.default_rng(1)
        model = self.make_model(rng)
        model_file, source = folder / "model.json", folder / "source.json"
        model.write(model_file)
        (self.make_source(rng) if self.make_source else model).write(source)
        text, chunks, decoded = folder / "part.txt", folder / "whole.chunks", folder / "path.txt"
        lengths = None
        if self.is_short:
            lengths = write_short_sequences(source, self.length, text)
        else:
            sample(source, self.length, text)

        def draw(times: int) -> None:
            if not self.is_short:
                return sample(source, times * self.length, chunks, "--format", "chunks")
            write_short_sequences(source, times * self.length, folder / "whole.txt")
            run(["hmm-chunk", folder / "whole.txt", "-o", chunks])

        outputs = [folder / f"path-{threads}.chunks" for threads in (1, 2)]
        ours = [
            process(["hmm-viterbi", model_file, chunks, "--format", "chunks", "-j", j, "-o", path])
            for j, path in enumerate(outputs, 1)
        ]
        times, symbols = lengthen(draw, ours[1]), read_text(text)
        hmmlearn = model.hmmlearn_decoding(symbols, lengths)
        libhmm = Libhmm(bench, model_file, symbols.astype(np.uint16), lengths)
        one, two, *theirs = bench.race(*ours, hmmlearn, libhmm.decode)

        seconds = run(["hmm-viterbi", model_file, text, "-o", decoded])
        notes = f"{describe_scaling(times)}; as text, its input takes us {figure(seconds)} s"
        is_same = same_bytes(*outputs)
        if model.emission.shape[1] == len(BASES) and not self.is_short:
            is_same &= is_same_from_fasta(model, text, decoded)
        score = model.score(symbols, read_text(decoded), lengths)
        rivals = [
            (peers.library("hmmlearn"), hmmlearn.answer, self.targets),
            (libhmm.name, libhmm.path(), (None, None)),
        ]
        for (peer, path, targets), taken in zip(rivals, theirs, strict=True):
            is_best = math.isclose(score, model.score(symbols, path, lengths), rel_tol=1e-9)
            verdict = "score within 1e-9", is_same and is_best, notes.removeprefix("; ")
            for threads, mine, target in zip((1, 2), (one, two), targets, strict=True):
                yield Row("", peer, threads, mine, times * taken, target, *verdict)


def is_same_from_fasta(model: Model, text: Path, decoded: Path) -> bool:
    lettered, fasta, other = (text.with_name(name) for name in ("bases.json", "part.fa", "fa.txt"))
    model.write(lettered, BASES)
    write_fasta(text, fasta)
    run(["hmm-viterbi", lettered, fasta, "--format", "text", "-o", other])
    return same_bytes(decoded, other)


WORKLOADS: dict[str, Workload] = {
    "viterbi-2": Decoding(dense(2, 4), 100_000_000, (6, 10)),
    "viterbi-8": Decoding(dense(8, 4), 30_000_000, (6, 10)),
    "viterbi-16": Decoding(dense(16, 32), 12_000_000, (6, 10)),
    "viterbi-64": Decoding(dense(64, 64), 2_000_000, (6, 10)),
    "viterbi-256": Decoding(dense(256, 256), 60_000, (6, 10)),
    "viterbi-sticky": Decoding(sticky, 100_000_000),
    "viterbi-short": Decoding(dense(8, 4), 1_000_000, (10, 10), is_short=True),
    "viterbi-words": Decoding(dense(44, 20_000), 200_000, is_short=True),
    "viterbi-ring": Decoding(three_edges(is_ring=True), 3000, (100, 100)),
    "viterbi-scattered": Decoding(three_edges(is_ring=False), 3000, (100, 100)),
    "viterbi-identity": Decoding(never_merging(2, 1), 100_000_000, make_source=dense(2, 4)),
    "viterbi-chain": Decoding(never_merging(8, 0.999), 30_000_000, make_source=dense(8, 4)),
}
