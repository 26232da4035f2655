"""Gibbs sampling on a GPU, beside the CPU sampler, on a corpus of 100 million tokens."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import scipy.io

from benchmark.gibbs import MOST_PERPLEXITY, SWEEPS, ours
from benchmark.harness import Bench, Row, Skipped, Workload, capture
from benchmark.lda import describe_perplexities, wiki

DOCUMENTS = 440_000
TARGETS = {100: 2.5e9, 1024: 1e9}
"""Tokens a second, by the number of topics."""


def sample(matrix: Path, model: Path, topics: int, *flags: str) -> tuple[float, str]:
    """Tokens a second within the sweeps, and the device's name."""
    command = [word for word in ours(matrix, model, topics, None) if word != "-q"]
    try:
        log = capture([*command, "-v", *flags]).stderr.decode()
    except subprocess.CalledProcessError as error:
        if error.stderr.endswith(b"; use --device cpu\n"):
            raise Skipped(f"it needs a GPU ({error.stderr.decode().strip()})") from error
        raise
    name = re.findall(r"sampling on (.*)", log) or ["the CPU"]
    return 1e6 * float(re.findall(r"sampled ([\d.]+) million", log)[0]), name[0]


def on_a_card(bench: Bench) -> Iterator[Row]:
    model = bench.work / "cuda.lda"
    # Without a card, this skips before the large corpus is drawn.
    sample(wiki(bench, 1).matrix, model, 2, "--device", "cuda")

    corpus = wiki(bench, DOCUMENTS)
    tokens = SWEEPS * scipy.io.mmread(corpus.matrix).sum()
    for topics, target in TARGETS.items():
        cpu_rate, _ = sample(corpus.matrix, model, topics)
        cpu_score = corpus.score_file(model)
        for case, flags, least_rate in (
            (f"{topics} topics", [], target),
            (f"{topics} topics, split by documents", ["--gpu-split", "documents"], None),
        ):
            rate, card = sample(corpus.matrix, model, topics, "--device", "cuda", *flags)
            score = corpus.score_file(model)
            yield Row(
                case=case,
                peer="our CPU sampler",
                threads=len(os.sched_getaffinity(0)),
                our_seconds=tokens / rate,
                peer_seconds=tokens / cpu_rate,
                target=least_rate / cpu_rate if least_rate else None,
                answer=describe_perplexities(score, cpu_score),
                agrees=score < MOST_PERPLEXITY * cpu_score,
                notes=f"{rate / 1e9:.2f} billion tokens/s on {card}; one run each",
            )


WORKLOADS: dict[str, Workload] = {"gibbs-cuda": on_a_card}
