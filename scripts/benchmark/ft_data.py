"""The texts, models and peers that the fastText workloads share."""

import gzip
import os
import re
import subprocess
import sys
from pathlib import Path

from benchmark.harness import Bench, Command, run

HS_FLAGS = "-dim 16 -minn 2 -maxn 4 -loss hs -epoch 25 -lr 1"
TRAININGS = {
    "glot": ("lid", "-dim 256 -bucket 1600000 -minn 2 -maxn 5 -minCount 1000 -lr 0.8 -epoch 5"),
    "hs": ("lid", HS_FLAGS),
    "hs-crop": ("lid", f"{HS_FLAGS} -cropProb 0.5 -cropMin 10 -cropMax 50"),
    "hs-norm": ("lid", f"{HS_FLAGS} -normProb 0.5"),
    "skipgram": ("reuters", ""),
    "news": ("reuters", "-epoch 25 -lr 0.5"),
    "ova": ("reuters", "-epoch 25 -lr 0.5 -wordNgrams 2 -bucket 200000 -loss ova"),
    "accurate": ("lid", "-dim 64 -bucket 400000 -minn 2 -maxn 5 -minCount 1000 -lr 2 -epoch 30"),
}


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


def trained(bench: Bench, name: str) -> Path:
    """On one thread, so it is the model that fastText would train."""

    def train(to: Path) -> None:
        run(["ft-train", *training_flags(bench, name, to.with_suffix(""), 1)])

    return bench.prepared(f"{name}.bin", train)


def turbo_command(bench: Bench, native: bool = True) -> Command:
    """The newest turbo. Compiling it for this CPU makes it faster than a plain install."""

    def install(folder: Path) -> None:
        run([sys.executable, "-m", "venv", folder])
        flags = {name: "-O3 -march=native" for name in ("CFLAGS", "CXXFLAGS")} if native else {}
        pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
        command = [str(folder / "bin/python"), *pip, "--no-binary=fasttext-turbo", "fasttext-turbo"]
        subprocess.run(command, env=os.environ | flags, check=True)

    folder = bench.prepared("turbo" if native else "turbo-plain", install)
    return [folder / "bin/python", Path(__file__).with_name("turbo.py")]


def output_of(command: Command) -> bytes:
    return subprocess.run([str(word) for word in command], capture_output=True, check=True).stdout


def precision(model: Path, test: Path) -> float:
    """Precision at 1, as Debian's fastText measures it."""
    return float(output_of(["fasttext", "test", model, test]).split()[3])
