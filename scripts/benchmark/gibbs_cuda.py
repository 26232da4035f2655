"""Gibbs sampling on a GPU, beside the CPU sampler, on a corpus of 100 million tokens."""

import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import scipy.io

from benchmark.gibbs import SWEEPS, ours
from benchmark.harness import Bench, MissingData, Row, Workload
from benchmark.lda import read_topics, wiki

DOCUMENTS = 440_000
TARGETS = {100: 2.5e9, 1024: 1e9}
"""Tokens a second, by the number of topics."""


def sample(matrix: Path, model: Path, topics: int, *flags: str) -> tuple[float, str]:
    """Tokens a second within the sweeps, and the device's name."""
    command = [str(word) for word in ours(matrix, model, topics, None) if word != "-q"]
    result = subprocess.run([*command, "-v", *flags], stderr=subprocess.PIPE, text=True)
    if result.stderr.endswith("; use --device cpu\n"):
        raise MissingData(f"a GPU ({result.stderr.strip()})")
    if result.returncode != 0:
        raise RuntimeError(result.stderr)
    name = re.findall(r"sampling on (.*)", result.stderr) or ["the CPU"]
    return 1e6 * float(re.findall(r"sampled ([\d.]+) million", result.stderr)[0]), name[0]


def on_a_card(bench: Bench) -> Iterator[Row]:
    model = bench.work / "cuda.lda"
    # Without a card, this skips before the large corpus is drawn.
    sample(wiki(bench, 1).matrix, model, 2, "--device", "cuda")

    corpus = wiki(bench, DOCUMENTS)
    tokens = SWEEPS * scipy.io.mmread(corpus.matrix).sum()
    for topics, target in TARGETS.items():
        cpu_rate, _ = sample(corpus.matrix, model, topics)
        cpu_score = corpus.score(read_topics(model))
        rate, card = sample(corpus.matrix, model, topics, "--device", "cuda")
        score = corpus.score(read_topics(model))
        row = Row(
            workload=f"{card}, --topics {topics}",
            peer="the CPU sampler",
            threads=len(os.sched_getaffinity(0)),
            our_seconds=tokens / rate,
            peer_seconds=tokens / cpu_rate,
            target=target / cpu_rate,
            answer=f"{rate / 1e9:.2f} billion tokens/s; perplexity {score:,.0f} against "
            f"{cpu_score:,.0f}",
            agrees=score < 1.02 * cpu_score,
        )
        yield row
        uneven, _ = sample(corpus.matrix, model, topics, "--device=cuda", "--gpu-split=documents")
        uneven_score = corpus.score(read_topics(model))
        yield replace(
            row,
            peer="the split by documents",
            peer_seconds=tokens / uneven,
            target=None,
            answer=f"{rate / 1e9:.2f} billion tokens/s against {uneven / 1e9:.2f}",
            agrees=uneven_score < 1.02 * cpu_score,
        )


WORKLOADS: dict[str, Workload] = {"gibbs-cuda": on_a_card}
