"""Training and quantizing beside Debian's fastText, and beside fastText-turbo."""

import filecmp
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmark.ft_data import TRAININGS, corpus, precision, trained, training_flags, turbo_command
from benchmark.harness import Bench, Command, Row, Workload, run, run_measured

MEMORY_ALLOWANCE_MB = 256


class Trainer:
    """A contestant that writes PREFIX.bin, and keeps its peak memory."""

    def __init__(self, bench: Bench, side: str, command: Command, name: str, threads: int) -> None:
        prefix = bench.work / f"trained-by-{side}"
        self.model = prefix.with_suffix(".bin")
        self.command = [*command, *training_flags(bench, name, prefix, threads)]
        self.megabytes = 0.0

    def __call__(self) -> float:
        seconds, self.megabytes = run_measured(self.command)
        return seconds


def compare(
    bench: Bench, name: str, threads: int, ours: Trainer, theirs: Trainer
) -> tuple[str, bool]:
    memory = f"{ours.megabytes:.0f} MB, theirs {theirs.megabytes:.0f}"
    fits = ours.megabytes <= theirs.megabytes + MEMORY_ALLOWANCE_MB
    if threads == 1:
        return f"identical bytes; {memory}", fits and filecmp.cmp(ours.model, theirs.model, False)
    if name == "skipgram":
        return memory, fits
    test = corpus(bench, f"{TRAININGS[name][0]}-test")
    our_score, their_score = precision(ours.model, test), precision(theirs.model, test)
    return (
        f"P@1 {our_score:.3f}, theirs {their_score:.3f}; {memory}",
        fits and our_score > their_score - 0.01,
    )


def training(name: str, kind: str, targets: dict[int, float]) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        for threads, target in targets.items():
            ours = Trainer(bench, "latent", ["ft-train", "--model", kind], name, threads)
            theirs = Trainer(bench, "fasttext", ["fasttext", kind], name, threads)
            with_turbo = kind == "supervised" and threads == 1
            turbo = (
                [Trainer(bench, "turbo", [*turbo_command(bench), kind], name, 1)]
                if with_turbo
                else []
            )
            our_seconds, their_seconds, *turbo_seconds = bench.race(ours, theirs, *turbo)
            verdict = compare(bench, name, threads, ours, theirs)
            yield Row(
                f"train-{name}", "fastText", threads, our_seconds, their_seconds, target, *verdict
            )
            for seconds in turbo_seconds:
                yield Row(f"train-{name}", "turbo", 1, our_seconds, seconds, None, "", True)

    return workload


def quantizing(bench: Bench) -> Iterator[Row]:
    model, prefix = trained(bench, "ova"), bench.work / "quantized-by-fasttext"
    shutil.copy(model, prefix.with_suffix(".bin"))
    ours = bench.work / "quantized-by-latent.ftz"
    their_seconds, *our_seconds = bench.race(
        lambda: run(["fasttext", "quantize", "-input", "unused", "-output", prefix, "-verbose", 0]),
        lambda: run(["ft-quantize", model, "-j", 1, "-o", ours]),
        lambda: run(["ft-quantize", model, "-j", 2, "-o", ours]),
    )
    same = filecmp.cmp(ours, prefix.with_suffix(".ftz"), shallow=False)
    for threads, seconds in enumerate(our_seconds, 1):
        yield Row(
            "quantize", "fastText", threads, seconds, their_seconds, 5, "identical bytes", same
        )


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
    tests = altered_tests(bench)
    plain = {name: precision(trained(bench, "hs"), test) for name, test in tests.items()}
    for name in "hs-crop", "hs-norm":
        ours = Trainer(bench, "latent", ["ft-train"], name, 1)
        theirs = Trainer(
            bench, "turbo", [*turbo_command(bench, native=False), "supervised"], name, 1
        )
        our_seconds, their_seconds = bench.race(ours, theirs)
        gains = ", ".join(
            f"{kind} {plain[kind]:.3f} to {precision(ours.model, test):.3f}"
            for kind, test in tests.items()
        )
        same = filecmp.cmp(ours.model, theirs.model, shallow=False)
        yield Row(
            f"train-{name}",
            "turbo, plain build",
            1,
            our_seconds,
            their_seconds,
            None,
            f"identical bytes; P@1 {gains}",
            same,
        )


WORKLOADS: dict[str, Workload] = {
    f"train-{name}": training(name, "supervised", {1: 5, 2: 4})
    for name in ("glot", "hs", "news", "ova")
} | {
    "train-skipgram": training("skipgram", "skipgram", {1: 2.5, 2: 4}),
    "quantize": quantizing,
    "augmentation": augmentation,
}
