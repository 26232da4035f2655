"""Training beside Debian's fastText, and prediction beside fastText-turbo."""

import filecmp
import gzip
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmark.harness import Bench, Command, Row, Workload, process, run

TRAININGS = {
    "glot": ("lid", "-dim 256 -bucket 1600000 -minn 2 -maxn 5 -minCount 1000 -lr 0.8 -epoch 5"),
    "hs": ("lid", "-dim 16 -minn 2 -maxn 4 -loss hs -epoch 25 -lr 1"),
    "news": ("reuters", "-epoch 25 -lr 0.5"),
    "ova": ("reuters", "-epoch 25 -lr 0.5 -wordNgrams 2 -bucket 200000 -loss ova"),
}
PROBABILITY_TOLERANCE = 2e-5


def corpus(bench: Bench, name: str) -> Path:
    packed = bench.data(f"{name}.txt.gz")
    return bench.prepared(
        f"{name}.txt", lambda to: to.write_bytes(gzip.decompress(packed.read_bytes()))
    )


def unlabelled(bench: Bench, *names: str, label: bytes = rb"\S+") -> bytes:
    """The lines whose first label matches, without their labels."""
    lines = b"".join(corpus(bench, name).read_bytes() for name in names)
    return b"".join(re.findall(rb"(?m)^__label__%b (?:__label__\S+ )*(.*\n)" % label, lines))


def sentences(bench: Bench) -> bytes:
    return unlabelled(bench, "lid-train", "lid-test", label=rb"[a-z]{3}")


def documents(bench: Bench) -> bytes:
    return unlabelled(bench, "reuters-test")


def mixed(bench: Bench) -> bytes:
    return sentences(bench) + unlabelled(bench, "reuters-train", "reuters-test")


def first_line(bench: Bench) -> bytes:
    return sentences(bench).partition(b"\n")[0] + b"\n"


def training_flags(bench: Bench, name: str, prefix: Path, threads: int) -> Command:
    family, flags = TRAININGS[name]
    text = corpus(bench, f"{family}-train")
    return ["-input", text, "-output", prefix, "-thread", threads, "-verbose", 0, *flags.split()]


def glot_model(bench: Bench) -> Path:
    def train(to: Path) -> None:
        run(["ft-train", *training_flags(bench, "glot", to.with_suffix(""), 1)])

    return bench.prepared("glot.bin", train)


def lid176_model(bench: Bench) -> Path:
    return bench.data("lid.176.ftz")


def turbo_python(bench: Bench) -> Path:
    """The newest turbo, compiled for this CPU, which makes it faster than a plain install."""

    def install(folder: Path) -> None:
        run([sys.executable, "-m", "venv", folder])
        flags = {name: "-O3 -march=native" for name in ("CFLAGS", "CXXFLAGS")}
        pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
        command = [str(folder / "bin/python"), *pip, "--no-binary=fasttext-turbo", "fasttext-turbo"]
        subprocess.run(command, env=os.environ | flags, check=True)

    return bench.prepared("turbo", install) / "bin/python"


def output_of(command: Command) -> bytes:
    return subprocess.run([str(word) for word in command], capture_output=True, check=True).stdout


def precision(model: Path, test: Path) -> float:
    """Precision at 1, as Debian's fastText measures it."""
    return float(output_of(["fasttext", "test", model, test]).split()[3])


def training(name: str) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        ours, theirs = bench.work / "trained-by-latent", bench.work / "trained-by-fasttext"
        models = ours.with_suffix(".bin"), theirs.with_suffix(".bin")
        for threads, target in (1, 5), (2, None):
            seconds = bench.race(
                process(["ft-train", *training_flags(bench, name, ours, threads)]),
                process(["fasttext", "supervised", *training_flags(bench, name, theirs, threads)]),
            )
            if threads == 1:
                answer, agrees = "identical bytes", filecmp.cmp(*models, shallow=False)
            else:
                test = corpus(bench, f"{TRAININGS[name][0]}-test")
                our_score, their_score = (precision(model, test) for model in models)
                answer = f"P@1 {our_score:.3f}, theirs {their_score:.3f}"
                agrees = our_score > their_score - 0.01
            yield Row(
                f"train-{name}", "fastText", threads, seconds[0], seconds[1], target, answer, agrees
            )

    return workload


def close_to(answer: bytes, reference: bytes) -> bool:
    """Whether two outputs of labels and probabilities agree as the default path promises."""
    ours, theirs = answer.split(), reference.split()
    return ours[::2] == theirs[::2] and all(
        abs(float(our) - float(their)) <= PROBABILITY_TOLERANCE * (1 + 1e-9)
        for our, their in zip(ours[1::2], theirs[1::2], strict=True)
    )


def prediction(
    name: str,
    make_model: Callable[[Bench], Path],
    make_text: Callable[[Bench], bytes],
    target: float,
) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model = make_model(bench)
        text = bench.prepared(f"{name}.txt", lambda to: to.write_bytes(make_text(bench)))
        reference = bench.prepared(
            f"{name}.fasttext", lambda to: run(["fasttext", "predict-prob", model, text], to)
        ).read_bytes()
        labels = re.sub(rb" \S+\n", b"\n", reference)
        variants: list[tuple[str, int, float | None, str, Callable[[bytes], bool]]] = [
            ("", 1, target, "fastText's labels", lambda answer: answer == labels),
            ("", 2, None, "fastText's labels", lambda answer: answer == labels),
            ("--prob", 1, None, "within 2e-5", lambda answer: close_to(answer, reference)),
            ("--prob --exact", 1, 1, "fastText's bytes", lambda answer: answer == reference),
        ]
        answers = [bench.work / f"answer-{number}.txt" for number in range(len(variants))]
        turbo = [turbo_python(bench), Path(__file__).with_name("turbo_predict.py"), model, text]
        peer_seconds, *our_seconds = bench.race(
            process(turbo),
            *(
                process(["ft-predict", model, text, "-j", threads, *flags.split()], answer)
                for (flags, threads, *_), answer in zip(variants, answers, strict=True)
            ),
        )
        for variant, answer, seconds in zip(variants, answers, our_seconds, strict=True):
            flags, threads, floor, claim, holds = variant
            title = f"{name} {flags}".strip()
            yield Row(
                title,
                "turbo, 1 thread",
                threads,
                seconds,
                peer_seconds,
                floor,
                claim,
                holds(answer.read_bytes()),
            )

    return workload


WORKLOADS: dict[str, Workload] = {
    "sentences": prediction("sentences", glot_model, sentences, target=3),
    "documents": prediction("documents", glot_model, documents, target=5),
    "lid176": prediction("lid176", lid176_model, mixed, target=4),
    "first-line": prediction("first-line", glot_model, first_line, target=10),
} | {f"train-{name}": training(name) for name in TRAININGS}
