"""What training is good for: word vectors, finding wrong labels, and updates that do not forget."""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from gensim.models import KeyedVectors
from gensim.test.utils import datapath

from benchmark import peers
from benchmark.ft_data import corpus, dictionary_text, precision
from benchmark.harness import Bench, Command, Row, Workload, run

VECTOR_ALLOWANCE = 0.01
FLIPS = 150
FLIPS_TO_FIND = 125
FORGETTING_ALLOWANCE = 0.02


def vector_scores(path: Path) -> list[float]:
    """Spearman's correlation on WordSim-353 and SimLex-999, and the share of Google's analogies."""
    vectors = KeyedVectors.load_word2vec_format(path)
    pairs = [vectors.evaluate_word_pairs(datapath(n)) for n in ("wordsim353.tsv", "simlex999.txt")]
    analogies = vectors.evaluate_word_analogies(datapath("questions-words.txt"), 20_000)
    return [*(each[1][0] for each in pairs), analogies[0]]


def word_vectors(bench: Bench) -> Iterator[Row]:
    peer, prefix = peers.fasttext(), bench.work / "vectors"
    text = dictionary_text(bench)
    flags: Command = ["-input", text, "-output", prefix, "-thread", 2, "-verbose", 0]
    for kind in "skipgram", "cbow":
        their_seconds = run([*peer.command, kind, *flags])
        theirs = vector_scores(prefix.with_suffix(".vec"))
        seconds = run(["ft-train", "--model", kind, *flags])
        ours = vector_scores(prefix.with_suffix(".vec"))
        answer = " against ".join(", ".join(f"{x:.3f}" for x in side) for side in (ours, theirs))
        holds = mean(ours) >= mean(theirs) - VECTOR_ALLOWANCE
        yield Row(kind, peer.name, 2, seconds, their_seconds, None, answer, holds)


def common_topics(bench: Bench, part: str, count: int) -> list[str]:
    """The articles with one label, if that is among the `count` commonest in training."""

    def singles(name: str) -> list[str]:
        lines = corpus(bench, f"reuters-{name}").read_text().splitlines(keepends=True)
        return [line for line in lines if line.count("__label__") == 1]

    common = dict(Counter(line.split()[0] for line in singles("train")).most_common(count))
    return [line for line in singles(part) if line.split()[0] in common]


def written(bench: Bench, name: str, lines: list[str]) -> Path:
    (bench.work / name).write_text("".join(lines))
    return bench.work / name


def flipped_labels(bench: Bench) -> Iterator[Row]:
    clean = common_topics(bench, "train", 12)
    labels, mistakes = sorted({line.split()[0] for line in clean}), bench.work / "mistakes.tsv"
    found = []
    for seed in 1, 2, 3:
        rng, lines = random.Random(seed), clean.copy()
        flipped = rng.sample(range(len(lines)), FLIPS)
        for index in flipped:
            label, text = lines[index].split(" ", 1)
            lines[index] = rng.choice([each for each in labels if each != label]) + " " + text
        folds: Command = ["ft-train", "-input", written(bench, "flipped.txt", lines), "--folds", 5]
        seconds = run([*folds, "-j", 2, "--mistakes", mistakes])
        top = mistakes.read_text().splitlines()[1 : FLIPS + 1]
        found.append(sum(int(row.split("\t")[1]) - 1 in flipped for row in top))
    answer = f"{', '.join(map(str, found))} of {FLIPS} flips in {len(clean):,} labels"
    alone = run([*folds, "-j", 2])
    yield Row("", "our folds alone", 2, seconds, alone, None, answer, min(found) >= FLIPS_TO_FIND)


def update(bench: Bench, loss: str, topics: list[str], sizes: tuple[int, int] | None) -> Row:
    """The `topics` are new. `sizes` limits the old and the new examples, and halves the topics."""
    labels = tuple(f"__label__{topic} " for topic in topics)

    def split(part: str, most: tuple[int | None, int | None]) -> tuple[Path, Path]:
        lines = common_topics(bench, part, 6 if sizes else 12)
        old = [line for line in lines if not line.startswith(labels)][: most[0]]
        new = [line for line in lines if line.startswith(labels)][: most[1]]
        return written(bench, f"old-{part}.txt", old), written(bench, f"new-{part}.txt", new)

    (old, new), tests = split("train", sizes or (None, None)), split("test", (None, None))
    base, model = bench.work / "update-base.bin", bench.work / "updated.bin"
    run(["ft-train", "-input", old, "-loss", loss, "-o", base])

    def train(*flags: str | int | Path) -> tuple[float, float, float]:
        seconds = run(["ft-train", "-input", new, "-loss", loss, "-o", model, "-j", 2, *flags])
        return seconds, precision(model, tests[0]), precision(model, tests[1])

    afresh, updated = train("-input", old), train("--update", base)
    forgetful = train("--update", base, "--rehearse", 0)
    answer = "P@1 {1:.3f} old and {2:.3f} new, against {4:.3f} and {5:.3f}".format(
        *updated, *afresh
    )
    holds = updated[1] >= afresh[1] - FORGETTING_ALLOWANCE
    notes = f"{forgetful[1]:.3f} old with `--rehearse 0`"
    case = f"{loss}, {sizes[0]:,} old examples" if sizes else loss
    return Row(case, "our training afresh", 2, updated[0], afresh[0], None, answer, holds, notes)


def updating(bench: Bench) -> Iterator[Row]:
    for loss in "softmax", "ova", "ns":
        yield update(bench, loss, ["trade", "coffee"], None)
        yield update(bench, loss, ["crude"], (2000, 100))


WORKLOADS: dict[str, Workload] = {
    "train-vectors": word_vectors,
    "train-flips": flipped_labels,
    "train-update": updating,
}
