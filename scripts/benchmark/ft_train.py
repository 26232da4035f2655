"""Training and quantizing beside Debian's fastText, and beside fastText-turbo.

Our time includes syncing the model to disk, and the peers' does not. Where the two cores share no
cache, fastText slows down most when every step writes all the output rows, as on `train-manuals`.
"""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median

from benchmark import peers
from benchmark.ft_data import TRAININGS, corpus, precision, trained, training_flags
from benchmark.harness import Bench, Command, Row, SelfTimed, Weighed, Workload, process, same_bytes

MEMORY_ALLOWANCE_MB = 256
PRECISION_ALLOWANCE = 0.003
SEEDS = 2, 4, 6
"""fastText gives its threads the seed and the next, and takes 0 for 1."""


class Trainer(Weighed):
    """A contestant that writes PREFIX.bin."""

    def __init__(self, bench: Bench, side: str, command: Command, name: str, threads: int) -> None:
        prefix = bench.work / f"trained-by-{side}"
        self.model = prefix.with_suffix(".bin")
        super().__init__([*command, *training_flags(bench, name, prefix, threads)])

    def __call__(self) -> float:
        self.model.unlink(missing_ok=True)
        return super().__call__()


@dataclass
class Laps:
    """What one side did with each seed."""

    seconds: list[float] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)

    def add(self, trainer: Trainer, test: Path | None) -> None:
        self.seconds.append(trainer())
        self.scores.append(precision(trainer.model, test) if test else 0)


def weighed(ours: Trainer, theirs: Trainer, answer: str, agrees: bool) -> tuple[str, bool, str]:
    fits = ours.megabytes <= theirs.megabytes + MEMORY_ALLOWANCE_MB
    memory = f"{ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f}"
    return answer if fits else f"{answer}; too much memory", agrees and fits, memory


def training(name: str, target: float | None, gain: float | None = None) -> Workload:
    """fastText and Latent train in turn with three seeds, on two threads. With the last seed, ours
    then races turbo, and itself on one thread."""
    kind = "skipgram" if name == "skipgram" else "supervised"
    own: Command = ["ft-train", "--model", kind]

    def workload(bench: Bench) -> Iterator[Row]:
        peer, turbo = peers.fasttext(), peers.turbo(bench)
        test = None if name == "skipgram" else corpus(bench, f"{TRAININGS[name][0]}-test")
        our_laps, their_laps = Laps(), Laps()
        for seed in SEEDS:
            theirs = Trainer(bench, "fasttext", [*peer.command, kind, "-seed", seed], name, 2)
            ours = Trainer(bench, "latent", [*own, "-seed", seed], name, 2)
            their_laps.add(theirs, test)
            our_laps.add(ours, test)

        score, their_score = mean(our_laps.scores), mean(their_laps.scores)
        answer = f"P@1 {score:.4f} against {their_score:.4f}" if test else "see `train-vectors`"
        verdict = weighed(ours, theirs, answer, score >= their_score - PRECISION_ALLOWANCE)
        seconds, their_seconds = median(our_laps.seconds), median(their_laps.seconds)
        yield Row("", peer.name, 2, seconds, their_seconds, target, *verdict)
        other = Trainer(bench, "turbo", [*turbo.command, kind], name, 2)
        seconds, taken = bench.race(ours, other)
        notes = f"its P@1 is {precision(other.model, test):.4f}" if test else ""
        yield Row("", turbo.name, 2, seconds, taken, None, "", True, notes)
        if gain is not None:
            alone = Trainer(bench, "alone", [*own, "-seed", SEEDS[-1]], name, 1)
            one, two = bench.race(alone, ours)
            same = same_bytes(alone.model, ours.model)
            yield Row("", "our one thread", 2, two, one, gain, "identical bytes", same)

    return workload


def exact_training(bench: Bench) -> Iterator[Row]:
    peer, turbo = peers.fasttext(), peers.turbo(bench)
    for name in "hs", "news", "ova":
        ours = Trainer(bench, "latent", ["ft-train", "--exact"], name, 1)
        theirs = Trainer(bench, "fasttext", [*peer.command, "supervised"], name, 1)
        other = Trainer(bench, "turbo", [*turbo.command, "supervised"], name, 1)
        seconds, their_seconds, taken = bench.race(ours, theirs, other)
        same = same_bytes(ours.model, theirs.model)
        answer, agrees, memory = weighed(ours, theirs, "identical bytes", same)
        yield Row(name, peer.name, 1, seconds, their_seconds, 5, answer, agrees, memory)
        yield Row(name, turbo.name, 1, seconds, taken, None, "", True)


def quantizing(bench: Bench) -> Iterator[Row]:
    model, peer, turbo = trained(bench, "ova"), peers.fasttext(), peers.turbo(bench)
    prefix = bench.work / "quantized-by-fasttext"
    shutil.copy(model, prefix.with_suffix(".bin"))
    outputs = {threads: bench.work / f"quantized-by-latent-{threads}.ftz" for threads in (1, 2)}
    taken, theirs, *ours = bench.race(
        SelfTimed([*turbo.command, "quantize", model]),
        process([*peer.command, "quantize", "-input", "unused", "-output", prefix, "-verbose", 0]),
        *(process(["ft-quantize", model, "-j", n, "-o", path]) for n, path in outputs.items()),
    )
    for (threads, output), seconds in zip(outputs.items(), ours, strict=True):
        same = same_bytes(output, prefix.with_suffix(".ftz"))
        yield Row("", peer.name, threads, seconds, theirs, 5, "identical bytes", same)
        yield Row("", turbo.name, threads, seconds, taken, None, "", True)


def altered_tests(bench: Bench) -> dict[str, Path]:
    lines = corpus(bench, "lid-test").read_text(encoding="utf-8")
    texts = {
        "whole": lines,
        "20 characters": re.sub(r"(?m)^(\S+ .{20}).*", r"\1", lines),
        "lower case": re.sub(r"(?m) .*", lambda text: text[0].lower(), lines),
    }
    paths = {name: bench.work / f"lid-test-{name.split()[0]}.txt" for name in texts}
    for name, text in texts.items():
        paths[name].write_text(text, encoding="utf-8")
    return paths


def augmentation(bench: Bench) -> Iterator[Row]:
    """turbo is built without fused arithmetic here, so its bytes can be compared."""
    tests, peer = altered_tests(bench), peers.turbo(bench, native=False)
    plain = {name: precision(trained(bench, "hs"), test) for name, test in tests.items()}
    for name, case in ("hs-crop", "cropped"), ("hs-norm", "normalised"):
        ours = Trainer(bench, "latent", ["ft-train", "--exact"], name, 1)
        theirs = Trainer(bench, "turbo", [*peer.command, "supervised"], name, 1)
        seconds, their_seconds = bench.race(ours, theirs)
        gains = ", ".join(
            f"{kind} {plain[kind]:.3f} to {precision(ours.model, test):.3f}"
            for kind, test in tests.items()
        )
        same = "identical bytes", same_bytes(ours.model, theirs.model)
        yield Row(case, peer.name, 1, seconds, their_seconds, None, *same, f"P@1 {gains}")


WORKLOADS: dict[str, Workload] = {
    "train-glot": training("glot", 20),
    "train-manuals": training("manuals", 15),
    "train-manuals-hs": training("manuals-hs", None, gain=1.5),
    "train-quality": training("quality", 15),
    **{f"train-{name}": training(name, None, gain=1.5) for name in ("news", "ova", "hs")},
    "train-skipgram": training("skipgram", 8),
    "train-exact": exact_training,
    "quantize": quantizing,
    "augmentation": augmentation,
}
