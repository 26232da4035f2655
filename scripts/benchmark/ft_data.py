"""The texts and models that the fastText workloads share."""

import json
import random
import re
from pathlib import Path

from benchmark import corpora, manuals, recipes
from benchmark.harness import Bench, Command, capture, run

PARAGRAPHS = 200_000
GLOT_FLAGS = "-dim 256 -minn 2 -maxn 5 -minCount 1000 -lr 0.8"
HS_FLAGS = "-dim 16 -minn 2 -maxn 4 -loss hs -epoch 25 -lr 1"
TRAININGS = {
    "glot": ("lid", f"{GLOT_FLAGS} -bucket 1600000 -epoch 5"),
    "hs": ("lid", HS_FLAGS),
    "hs-crop": ("lid", f"{HS_FLAGS} -cropProb 0.5 -cropMin 10 -cropMax 50"),
    "hs-norm": ("lid", f"{HS_FLAGS} -normProb 0.5"),
    "skipgram": ("reuters", ""),
    "news": ("reuters", "-epoch 25 -lr 0.5"),
    "ova": ("reuters", "-epoch 25 -lr 0.5 -wordNgrams 2 -bucket 200000 -loss ova"),
    "manuals": ("manuals", f"{GLOT_FLAGS} -bucket 1000000 -epoch 2"),
    "manuals-hs": ("manuals", "-dim 16 -minn 2 -maxn 4 -loss hs -epoch 5 -lr 1"),
    "quality": ("quality", "-wordNgrams 2 -epoch 5 -lr 0.5"),
    "accurate": ("lid", "-dim 64 -bucket 400000 -minn 2 -maxn 5 -minCount 1000 -lr 2 -epoch 30"),
}


def labelled_paragraphs(bench: Bench) -> list[bytes]:
    return corpora.find(bench, "paragraphs.txt").read_bytes().splitlines(keepends=True)[:PARAGRAPHS]


def manuals_train(bench: Bench) -> bytes:
    """With `lid-train`, which brings the labels up to GlotLID's number."""
    lines = labelled_paragraphs(bench)
    lines += corpus(bench, "lid-train").read_bytes().splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    return b"".join(lines)


def manuals_test(bench: Bench) -> bytes:
    lines = corpora.find(bench, "paragraphs.txt").read_bytes().splitlines(keepends=True)
    return b"".join(lines[-PARAGRAPHS // 10 :])


def quality_test(bench: Bench) -> bytes:
    """The documents that `quality.txt` leaves out."""
    seen = set(corpus(bench, "quality-train").read_bytes().split(b"\n"))
    records = corpora.find(bench, "manuals.jsonl").read_bytes().splitlines()
    lines = (manuals.quality_line(json.loads(record)).encode() for record in records)
    return b"".join(line + b"\n" for line in lines if line not in seen)


def corpus(bench: Bench, name: str) -> Path:
    if name == "quality-train":
        return corpora.find(bench, "quality.txt")
    makers = {
        "manuals-train": manuals_train,
        "manuals-test": manuals_test,
        "quality-test": quality_test,
    }
    if name in makers:
        return bench.prepared(f"{name}.txt", lambda to: to.write_bytes(makers[name](bench)))
    packed = corpora.find(bench, f"{name}.txt.gz")
    return bench.prepared(f"{name}.txt", lambda to: to.write_bytes(corpora.unpacked(packed)))


def unlabelled(bench: Bench, *names: str, label: bytes = rb"\S+") -> bytes:
    """The lines whose first label matches, without their labels."""
    lines = b"".join(corpus(bench, name).read_bytes() for name in names)
    return b"".join(re.findall(rb"(?m)^__label__%b (?:__label__\S+ )*(.*\n)" % label, lines))


def sentences(bench: Bench) -> bytes:
    return unlabelled(bench, "lid-train", "lid-test", label=rb"[a-z]{3}")


def paragraphs(bench: Bench) -> bytes:
    return b"".join(line.partition(b" ")[2] for line in labelled_paragraphs(bench))


def mixed(bench: Bench) -> bytes:
    return sentences(bench) + unlabelled(bench, "reuters-train", "reuters-test")


def dictionary_text(bench: Bench) -> Path:
    def write(to: Path) -> None:
        entries = recipes.dictionary_entries(corpora.gcide())
        to.write_text("".join(" ".join(re.findall("[a-z]+", e.lower())) + "\n" for e in entries))

    return bench.prepared("gcide-text.txt", write)


def backwards(bench: Bench) -> bytes:
    """Written backwards, the manuals are as many other languages."""
    lines = corpora.find(bench, "manuals.txt").read_bytes().decode().split("\n")
    return "\n".join(line[::-1] for line in lines).encode()


def longer(bench: Bench) -> bytes:
    """For models that label the manuals in under a second. Copies would flatter the word cache."""
    texts = corpora.find(bench, "manuals.txt"), dictionary_text(bench)
    return b"".join(text.read_bytes() for text in texts) + backwards(bench)


def first_line(bench: Bench) -> bytes:
    return sentences(bench).partition(b"\n")[0] + b"\n"


def training_flags(bench: Bench, name: str, prefix: Path, threads: int) -> Command:
    family, flags = TRAININGS[name]
    text = corpus(bench, f"{family}-train")
    return ["-input", text, "-output", prefix, "-thread", threads, "-verbose", 0, *flags.split()]


def trained(bench: Bench, name: str) -> Path:
    """On one thread, so it is the model that fastText would train."""

    corpus(bench, f"{TRAININGS[name][0]}-train")  # Checks what a kept model was trained on.

    def train(to: Path) -> None:
        run(["ft-train", "--exact", *training_flags(bench, name, to.with_suffix(""), 1)])

    return bench.prepared(f"{name}.bin", train)


def precision(model: Path, test: Path) -> float:
    """Precision at 1, with more digits than fastText prints."""
    return float(json.loads(capture(["ft-eval", model, test, "--json"]).stdout)["precision"])
