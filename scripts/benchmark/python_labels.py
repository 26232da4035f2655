"""Prediction from Python: beside fastText-turbo, beside ft-predict, and as a step of datatrove.

Our times include loading the model, but neither Python's start nor its reading of the file.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmark import peers
from benchmark.ft_predict import FASTTEXT_ROUNDING, Labeller, model_for, text_for
from benchmark.harness import Bench, Command, Row, Workload, capture, process
from benchmark.python_jobs import WORKERS

JOBS = Path(__file__).with_name("python_jobs.py")


def job(*words: str | Path, python: Command = (sys.executable,)) -> Labeller:
    """A program of python_jobs.py, which times itself."""
    return Labeller([*python, JOBS, *words], spared_loading=True)


def models(bench: Bench) -> dict[str, Path]:
    return {
        "`lid.176.ftz`": model_for(bench, "lid176"),
        "`train-manuals`": model_for(bench, "manuals"),
    }


def each_document(bench: Bench) -> Iterator[Row]:
    text, peer = text_for(bench, "manuals"), peers.turbo(bench)
    for case, model in models(bench).items():
        ours = job("each", "latent", model, text)
        turbo = job("each", "fasttext", model, text, python=peer.command[:1])
        seconds, theirs = bench.race(ours, turbo)
        agrees = ours.answer == capture(["ft-predict", model, text]).stdout
        pairs = zip(ours.answer.splitlines(), turbo.answer.splitlines(), strict=True)
        notes = f"turbo differs on {sum(a != b for a, b in pairs)} lines"
        yield Row(case, peer.name, 1, seconds, theirs, 5, "`ft-predict`'s labels", agrees, notes)


def whole_list(bench: Bench) -> Iterator[Row]:
    text, printed = text_for(bench, "manuals"), bench.work / "python-list.txt"
    for case, model in models(bench).items():
        for threads in 1, 2:
            limit = ["env", f"LATENT_THREADS={threads}"]
            ours = job("list", "latent", model, text, python=[*limit, sys.executable])
            tool = process([*limit, "ft-predict", "--prob", model, text], printed)
            seconds, theirs = bench.race(ours, tool)
            same = "same labels", ours.answer.split() == printed.read_bytes().split()[::2]
            yield Row(case, "our `ft-predict --prob`", threads, seconds, theirs, 0.87, *same)


def write_shards(text: Path, folder: Path) -> None:
    """A file of JSON Lines for each worker."""
    lines = text.read_bytes().decode().split("\n")[:-1]
    records = [json.dumps({"text": line}, ensure_ascii=False) + "\n" for line in lines]
    folder.mkdir(exist_ok=True)
    for shard in range(WORKERS):
        (folder / f"{shard}.jsonl").write_text("".join(records[shard::WORKERS]), encoding="utf-8")


def kept_in(folder: Path) -> dict[str, dict[str, Any]]:
    lines = (line for path in folder.glob("*.jsonl") for line in path.read_bytes().splitlines())
    return {record["id"]: record["metadata"] for record in map(json.loads, lines)}


def same_metadata(ours: dict[str, Any], theirs: dict[str, Any]) -> bool:
    return ours.keys() == theirs.keys() and all(
        abs(value - theirs[name]) <= FASTTEXT_ROUNDING
        if isinstance(value, float)
        else value == theirs[name]
        for name, value in ours.items()
    )


def datatrove(bench: Bench) -> Iterator[Row]:
    model, text = model_for(bench, "manuals"), text_for(bench, "manuals")
    shards = bench.prepared("manuals-shards", lambda to: write_shards(text, to))
    outputs = {package: bench.work / f"kept-by-{package}" for package in ("latent", "fasttext")}
    seconds, peer_seconds = bench.race(
        *(job("datatrove", package, model, shards, out) for package, out in outputs.items())
    )
    ours, theirs = map(kept_in, outputs.values())
    yield Row(
        case="",
        peer=peers.library("datatrove"),
        threads=WORKERS,
        our_seconds=seconds,
        peer_seconds=peer_seconds,
        target=8,
        answer="same documents and metadata",
        agrees=ours.keys() == theirs.keys()
        and all(same_metadata(ours[name], theirs[name]) for name in ours),
        notes=f"{len(ours):,} documents are kept",
    )


WORKLOADS: dict[str, Workload] = {
    "python-each": each_document,
    "python-list": whole_list,
    "datatrove": datatrove,
}
