"""Nightly updates of a topic model, beside training once, and whether a new subject is noticed.

The Reuters articles are cut into a base and five nights, and the last update is timed. In
`planted`, the articles on coffee, cocoa and sugar come only on nights four and five.
"""

import json
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmark import corpora
from benchmark.harness import Bench, Command, Row, Workload, capture, run

PARTS = 6  # A base and five nights.
SEEDS = (1, 2, 3)
TOPICS = 20
PLANTED = {"__label__coffee", "__label__cocoa", "__label__sugar"}


def report(command: Command) -> Any:
    return json.loads(capture([*command, "--json"]).stdout)


def read(bench: Bench, name: str) -> list[str]:
    return corpora.unpacked(corpora.find(bench, name)).decode().splitlines()


def cut(articles: Sequence[str], parts: int) -> list[list[str]]:
    ends = [len(articles) * part // parts for part in range(parts + 1)]
    return [list(articles[ends[part] : ends[part + 1]]) for part in range(parts)]


def write(path: Path, articles: Sequence[str]) -> Path:
    texts = (
        [word for word in each.split() if not word.startswith("__label__")] for each in articles
    )
    path.write_text("".join(" ".join(words) + "\n" for words in texts))
    return path


def train(text: Path, model: Path, seed: int, *flags: str | int | Path) -> float:
    return run(["lda-train", text, "--plain", "--seed", seed, "-j", 2, *flags, "-o", model])


def follow(
    bench: Bench, nights: Sequence[Sequence[str]], seed: int, added: int
) -> tuple[Path, float, list[float]]:
    """The last model, its update's seconds, and each night's drift. Night four adds topics."""
    model, text = bench.work / "nightly.lda", bench.work / "night.txt"
    seconds, drifts = train(write(text, nights[0]), model, seed, "--topics", TOPICS), []
    for night, articles in enumerate(nights[1:], 1):
        scores = report(["lda-eval", model, "--test", write(text, articles), "--plain"])
        drifts.append(scores["models"][0]["drift"])
        topics = TOPICS + (added if night >= 4 else 0)
        seconds = train(text, model, seed, "--update", model, "--topics", topics)
    return model, seconds, drifts


def nightly(bench: Bench) -> Iterator[Row]:
    articles = read(bench, "reuters-train.txt.gz")
    test = write(bench.work / "nights-test.txt", read(bench, "reuters-test.txt.gz"))
    whole, once = write(bench.work / "nights.txt", articles), bench.work / "once.lda"
    ratios = []
    for seed in SEEDS:
        once_seconds = train(whole, once, seed, "--topics", TOPICS)
        model, seconds, quiet = follow(bench, cut(articles, PARTS), seed, 0)
        scores = report(["lda-eval", model, once, "--test", test, "--plain"])["models"]
        ratios.append(scores[0]["perplexity"] / scores[1]["perplexity"])
    terms = [report(["latent-info", each])["terms"] for each in (model, once)]
    excess = statistics.mean(ratios) - 1
    yield Row(
        "quiet",
        "our training once",
        2,
        seconds,
        once_seconds,
        None,
        f"perplexity {excess:+.1%}; {terms[0]:,} terms against {terms[1]:,}",
        excess <= 0.05 and terms[0] <= 1.2 * terms[1],
        "drift " + ", ".join(f"{drift:.4f}" for drift in quiet),
    )

    nights = cut([each for each in articles if not PLANTED & {*each.split()}], PARTS)
    late = cut([each for each in articles if PLANTED & {*each.split()}], 2)
    nights[4:] = [night + more for night, more in zip(nights[4:], late, strict=True)]
    taken = 0
    for seed in SEEDS:
        model, seconds, drifts = follow(bench, nights, seed, 2)
        added = report(["lda-topics", model, "--top", 1])["topics"][TOPICS:]
        taken += any(topic["words"][0]["word"] == "coffee" for topic in added)
    yield Row(
        "planted",
        "our training once",
        2,
        seconds,
        once_seconds,
        None,
        f"coffee heads an added topic for {taken} of {len(SEEDS)} seeds",
        taken == len(SEEDS) and min(drifts[3:]) > max(*drifts[:3], *quiet),
        "drift " + ", ".join(f"{drift:.4f}" for drift in drifts),
    )


WORKLOADS: dict[str, Workload] = {"nightly": nightly}
