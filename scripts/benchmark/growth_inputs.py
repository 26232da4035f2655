"""Made-up inputs of any size. A larger one is no repeat of a smaller: its vocabulary grows too."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmark.harness import ROOT, Bench, Command, run

HEALTH = ROOT / "docs/examples/health.json"
TO_LETTERS = str.maketrans("0123456789", "etaoinshru")


def draw_lines(count: int, length: int) -> list[str]:
    """Words whose frequencies follow Zipf's law."""
    ranks = np.random.default_rng(count).zipf(1.25, (count, length)) % 10**9 + 10
    return [" ".join(map(str, line)).translate(TO_LETTERS) for line in ranks.tolist()]


@dataclass(frozen=True)
class Inputs:
    """The sizes that its methods are given are multiplied by `scale`."""

    bench: Bench
    scale: int

    def file(self, name: str, parts: Callable[[], Iterable[str]]) -> Path:
        return self.bench.prepared(
            f"growth-{self.scale}-{name}", lambda to: to.write_text("".join(parts()))
        )

    def output(self, name: str, command: Command) -> Path:
        return self.bench.prepared(
            f"growth-{self.scale}-{name}", lambda to: run([*command, "-q", "-o", to])
        )

    def usual(self) -> "Inputs":
        return Inputs(self.bench, 1)

    def text(self, lines: int, length: int = 20, end: str = "\n") -> Path:
        return self.file(
            f"{lines}x{length}-{ord(end)}.txt",
            lambda: (line + end for line in draw_lines(lines * self.scale, length)),
        )

    def labelled(self, lines: int, *, more_labels: bool = False) -> Path:
        labels = lines * self.scale // 2 if more_labels else 20
        return self.file(
            f"{lines}-{labels}.labelled",
            lambda: (
                f"__label__{number % labels} {line}\n"
                for number, line in enumerate(draw_lines(lines * self.scale, 20))
            ),
        )

    def tagged(self, sentences: int) -> Path:
        return self.file(
            f"{sentences}.tagged",
            lambda: (
                "".join(f"{word}\t{word[-1]}{len(word)}\n" for word in line.split()) + "\n"
                for line in draw_lines(sentences * self.scale, 20)
            ),
        )

    def wide_record(self, keys: int) -> Path:
        record = {f"key{key}": [key] for key in range(keys * self.scale)} | {"text": "tea"}
        return self.file(f"{keys}.jsonl", lambda: json.dumps(record))

    def folder(self, lines: Path) -> Path:
        """A file for each line."""

        def split(to: Path) -> None:
            to.mkdir()
            run(["split", "--lines=1", "--suffix-length=5", lines, f"{to}/"])

        return self.bench.prepared(f"{lines.name}.folder", split)

    def classifier(self, lines: Path, *flags: str | int) -> Path:
        def train(to: Path) -> None:
            run(["ft-train", "-input", lines, "-output", to.with_suffix(""), *flags, "-q"])

        return self.bench.prepared(f"{lines.name}{''.join(map(str, flags))}.bin", train)

    def matrix(self, text: Path) -> Path:
        def build(to: Path) -> None:
            to.mkdir()
            run(["lda-corpus", text, "--min-df", 2, "-q", "-o", to / "corpus"])

        return self.bench.prepared(f"{text.name}.corpus", build) / "corpus.mm"

    def topics(self, text: Path) -> Path:
        matrix = self.matrix(text)
        words = matrix.with_name("corpus_wordids.txt")
        train: Command = ["lda-train", matrix, "--vocab", words, "--topics", 50, "--passes", 1]
        return self.output(f"{text.name}.lda", train)

    def symptoms(self, *, count: int = 1, length: int = 1) -> Path:
        """Many short sequences, or one long one."""
        name = f"{count}x{length}.symptoms"
        if count > 1:
            count *= self.scale
        else:
            length *= self.scale
        return self.output(name, ["hmm-sample", HEALTH, "--count", count, "--length", length])

    def ring(self, states: int) -> Path:
        """A sparse model over the symbols of HEALTH."""
        states *= self.scale
        model = {
            "states": states,
            "symbols": ["normal", "cold", "dizzy"],
            "start": {"0": 1},
            "transition": [{state: 0.5, (state + 1) % states: 0.5} for state in range(states)],
            "emission": np.random.default_rng(1).dirichlet([1, 1, 1], states).tolist(),
        }
        return self.file(f"{states}.json", lambda: json.dumps(model))
