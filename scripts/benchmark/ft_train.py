"""Training and quantizing beside Debian's fastText, and beside fastText-turbo."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmark import peers
from benchmark.ft_data import TRAININGS, corpus, precision, trained, training_flags
from benchmark.harness import Bench, Command, Row, Weighed, Workload, figure, process, same_bytes

MEMORY_ALLOWANCE_MB = 256


class Trainer(Weighed):
    """A contestant that writes PREFIX.bin."""

    def __init__(self, bench: Bench, side: str, command: Command, name: str, threads: int) -> None:
        prefix = bench.work / f"trained-by-{side}"
        self.model = prefix.with_suffix(".bin")
        self.model.unlink(missing_ok=True)
        super().__init__([*command, *training_flags(bench, name, prefix, threads)])


def compare(bench: Bench, name: str, threads: int, ours: Path, theirs: Path) -> tuple[str, bool]:
    if threads == 1:
        return "identical bytes", same_bytes(ours, theirs)
    if name == "skipgram":
        return "a model of the same size", ours.stat().st_size == theirs.stat().st_size
    test = corpus(bench, f"{TRAININGS[name][0]}-test")
    our_score, their_score = precision(ours, test), precision(theirs, test)
    return f"P@1 {our_score:.3f} against {their_score:.3f}", our_score > their_score - 0.01


def training(name: str, kind: str, targets: dict[int, float]) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        peer = peers.fasttext()
        for threads, target in targets.items():
            exact = ["--exact"] if threads == 1 else []  # The flags fix the work either way.
            ours = Trainer(bench, "latent", ["ft-train", *exact, "--model", kind], name, threads)
            theirs = Trainer(bench, "fasttext", [*peer.command, kind], name, threads)
            turbos = [peers.turbo(bench)] if kind == "supervised" and threads == 1 else []
            others = [Trainer(bench, "turbo", [*each.command, kind], name, 1) for each in turbos]
            seconds, their_seconds, *turbo_seconds = bench.race(ours, theirs, *others)
            answer, agrees = compare(bench, name, threads, ours.model, theirs.model)
            fits = ours.megabytes <= theirs.megabytes + MEMORY_ALLOWANCE_MB
            notes = [
                f"{figure(taken / seconds)}x {turbo.name}, which takes {figure(taken)} s"
                for turbo, taken in zip(turbos, turbo_seconds, strict=True)
            ]
            notes.append(f"{ours.megabytes:,.0f} MB against {theirs.megabytes:,.0f}")
            verdict = answer if fits else f"{answer}; too much memory", agrees and fits
            yield Row(
                "", peer.name, threads, seconds, their_seconds, target, *verdict, "; ".join(notes)
            )

    return workload


def quantizing(bench: Bench) -> Iterator[Row]:
    model, peer = trained(bench, "ova"), peers.fasttext()
    prefix = bench.work / "quantized-by-fasttext"
    shutil.copy(model, prefix.with_suffix(".bin"))
    outputs = {threads: bench.work / f"quantized-by-latent-{threads}.ftz" for threads in (1, 2)}
    theirs, *ours = bench.race(
        process([*peer.command, "quantize", "-input", "unused", "-output", prefix, "-verbose", 0]),
        *(process(["ft-quantize", model, "-j", n, "-o", path]) for n, path in outputs.items()),
    )
    for (threads, output), seconds in zip(outputs.items(), ours, strict=True):
        same = same_bytes(output, prefix.with_suffix(".ftz"))
        yield Row("", peer.name, threads, seconds, theirs, 5, "identical bytes", same)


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
    f"train-{name}": training(name, "supervised", {1: 5, 2: 4})
    for name in ("glot", "hs", "news", "ova")
} | {
    "train-skipgram": training("skipgram", "skipgram", {1: 2.5, 2: 4}),
    "quantize": quantizing,
    "augmentation": augmentation,
}
