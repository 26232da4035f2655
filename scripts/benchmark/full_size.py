"""Each job at the size of its largest users' data, against itself on a part of that."""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import zstandard

from benchmark import ft_filter, lda, peers, scaling
from benchmark.harness import Bench, Command, Row, Workload, run
from benchmark.lda_wiki import write_packed_corpus

THREADS = 2
DOCUMENTS = 3_500_000
SWEEPS = 100
TEXT_BYTES = 10**10
SYMBOLS = 3 * 10**9
PART = 20
"""The shorter run has one part in so many."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int
    temporary: int
    """Both are peaks, in bytes."""


def bytes_held(pid: int, folder: Path) -> int:
    """Temporary files have no names, so they are found among the open files."""
    with contextlib.suppress(OSError):
        links = Path(f"/proc/{pid}/fd").iterdir()
        return sum(512 * x.stat().st_blocks for x in links if x.readlink().is_relative_to(folder))
    return 0


def bytes_mapped(pid: int, folder: Path) -> int:
    with contextlib.suppress(OSError):
        lines = Path(f"/proc/{pid}/maps").read_text().splitlines()
        ranges = [line.partition(" ")[0].split("-") for line in lines if f" {folder}/" in line]
        return sum(int(end, 16) - int(start, 16) for start, end in ranges)
    return 0


def cost_of(bench: Bench, command: Command) -> Cost:
    with tempfile.TemporaryDirectory(dir=bench.work) as name:
        folder, temporary = Path(name).resolve(), 0
        words = ["time", "--format=%M", "--output", f"{folder}/peak", *map(str, command)]
        start = time.perf_counter()
        timer = subprocess.Popen(words, env=os.environ | {"TMPDIR": str(folder)})
        while timer.poll() is None:
            for pid in Path(f"/proc/{timer.pid}/task/{timer.pid}/children").read_text().split():
                held = bytes_held(int(pid), folder) + bytes_mapped(int(pid), folder)
                temporary = max(temporary, held)
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        if timer.returncode != 0:
            raise subprocess.CalledProcessError(timer.returncode, timer.args)
        return Cost(seconds, 1024 * int((folder / "peak").read_text()), temporary)


def grown(case: str, part: Cost, whole: Cost, answer: str, agrees: bool) -> Row:
    return Row(
        case=case,
        peer=f"our time on 1/{PART}, times {PART}",
        threads=THREADS,
        our_seconds=whole.seconds,
        peer_seconds=PART * part.seconds,
        target=0.8,
        answer=answer,
        agrees=agrees,
        notes=f"{whole.memory / 1e6:,.0f} MB of memory, {whole.temporary / 1e6:,.0f} MB of "
        f"temporary disk; {part.memory / 1e6:,.0f} MB on the part",
    )


def wikipedia(bench: Bench, documents: int) -> lda.Corpus:
    write = partial(write_packed_corpus, documents=documents)
    matrix = bench.prepared(f"full-wiki-{documents}.mm.bz2", write)
    return replace(lda.wiki(bench, 35_000), matrix=matrix)


def train(bench: Bench, corpus: lda.Corpus, flags: Command) -> tuple[Cost, float]:
    """The cost, and the model's perplexity."""
    model = bench.work / "full.lda"
    inputs: Command = [corpus.matrix, "--vocab", corpus.words, "--topics", lda.TOPICS]
    limits: Command = ["--max-memory", "4G", "-j", THREADS]
    cost = cost_of(bench, ["lda-train", *inputs, *flags, *limits, "-q", "-o", model])
    return cost, corpus.score_file(model)


def training(bench: Bench, flags: Command) -> tuple[Row, float]:
    part, worse = train(bench, wikipedia(bench, DOCUMENTS // PART), flags)
    whole, perplexity = train(bench, wikipedia(bench, DOCUMENTS), flags)
    answer = f"within 4 GiB; perplexity {perplexity:,.0f}, and {worse:,.0f} on the part"
    return grown("", part, whole, answer, whole.memory < 4 << 30 and perplexity < worse), worse


def variational(bench: Bench) -> Iterator[Row]:
    row, ours = training(bench, ["--passes", 1])
    yield row
    corpus, topics = wikipedia(bench, DOCUMENTS // PART), bench.work / "gensim.npy"
    seconds = corpus.gensim(topics)()
    theirs = corpus.score_file(topics)
    yield replace(
        row,
        case=f"gensim scaled from 1/{PART}",
        peer=peers.library("gensim"),
        peer_seconds=PART * seconds,
        target=None,
        answer=f"on the part, {lda.describe_perplexities(ours, theirs)}",
        agrees=ours < theirs,
        notes="",
    )


def gibbs(bench: Bench) -> Iterator[Row]:
    yield training(bench, ["--algorithm", "gibbs", "--sweeps", SWEEPS])[0]


def filtering(bench: Bench) -> Iterator[Row]:
    """The shards repeat the manuals, and one has half of the copies: more than 32 bits of bytes."""
    text = b"".join(ft_filter.documents(bench))
    frame, out = zstandard.compress(text), bench.work / "full-filtered"

    def write(copies: int, folder: Path) -> None:
        folder.mkdir()
        for shard, size in enumerate([copies // 2] + [1] * (copies - copies // 2)):
            (folder / f"{shard:03}.jsonl.zst").write_bytes(frame * size)

    def filtered(copies: int) -> tuple[Cost, int]:
        folder = bench.prepared(f"full-shards-{copies}", partial(write, copies))
        shutil.rmtree(out, ignore_errors=True)
        flags = [*ft_filter.rules(bench), "-j", THREADS]
        cost = cost_of(bench, ft_filter.filtering(folder, flags, out))
        return cost, json.loads((out / "stats").read_text())["records"]["kept"]

    few = -(-TEXT_BYTES // (PART * len(text)))
    (part, kept_of_part), (whole, kept) = filtered(few), filtered(PART * few)
    shutil.rmtree(out)
    size = f"{PART * few * len(text) / 1e9:.1f} GB"
    yield grown(size, part, whole, f"{PART} times as many kept", 0 < kept == PART * kept_of_part)


def decoding(bench: Bench) -> Iterator[Row]:
    """One line of text. With one seed, the shorter sample is the start of the longer."""
    model = scaling.random_model(bench, 1)
    costs, paths = [], []
    for length in SYMBOLS // PART, SYMBOLS:
        sample: Command = ["hmm-sample", model, "--length", length]
        text = bench.prepared(f"full-{length}.txt", partial(run, sample))
        paths.append(bench.work / f"full-{length}.states")
        costs.append(cost_of(bench, ["hmm-viterbi", model, text, "-j", THREADS, "-o", paths[-1]]))
    with paths[1].open("rb") as states:
        count = 1 + sum(block.count(b" ") for block in iter(partial(states.read, 1 << 24), b""))
    settled = str(paths[0].stat().st_size - 10_000)
    agrees = subprocess.run(["cmp", "--silent", "--bytes", settled, *paths]).returncode == 0
    for path in paths:
        path.unlink()
    answer = "a state for each symbol, and the part's path"
    yield grown("", costs[0], costs[1], answer, agrees and count == SYMBOLS)


WORKLOADS: dict[str, Workload] = {
    "full-vb": variational,
    "full-gibbs": gibbs,
    "full-filter": filtering,
    "full-viterbi": decoding,
}
