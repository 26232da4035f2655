"""ft-filter on folders of shards: beside datatrove, on Parquet, and on very many small ones.

The peer is datatrove's two filters under its local executor, with the models already loaded.
`filter-shards` has two documents a shard, so it mostly times the syncing of files. Its 20,000
shards repeat the first ones, so that no new words fill the cache.
"""

import gzip
import io
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq
import zstandard

from benchmark import corpora, peers
from benchmark.ft_predict import model_for
from benchmark.harness import Bench, Command, Row, SelfTimed, Weighed, Workload
from benchmark.python_jobs import LANGUAGES, LEAST_LANGUAGE, LEAST_QUALITY, WORKERS

SHARDS = 32
FEW = 2000
DISTINCT = 500
"""Further shards repeat these, so that the cache of recurring words is the same for any number."""
Writer = Callable[[bytes, Path], object]


def write_parquet(lines: bytes, path: Path) -> None:
    """As datatrove's writer would."""
    table = pyarrow.json.read_json(io.BytesIO(lines), pa.json.ReadOptions(block_size=1 << 26))
    pq.write_table(table, path, row_group_size=1000)


WRITERS: dict[str, Writer] = {
    "jsonl.gz": lambda lines, path: path.write_bytes(gzip.compress(lines, 6)),
    "jsonl.zst": lambda lines, path: path.write_bytes(zstandard.compress(lines)),
    "parquet": write_parquet,
}


def documents(bench: Bench) -> list[bytes]:
    return corpora.find(bench, "manuals.jsonl").read_bytes().splitlines(keepends=True)


def shards(bench: Bench, suffix: str, count: int = SHARDS, each: int | None = None) -> Path:
    """A folder of the manuals, in their order. By default the shards hold all of them."""

    def write(folder: Path) -> None:
        lines = documents(bench)
        size = each or -(-len(lines) // count)
        for shard in range(count):
            path = folder / f"{shard // 1000}" / f"{shard:05}.{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            WRITERS[suffix](b"".join(lines[shard % DISTINCT * size :][:size]), path)

    return bench.prepared(f"shards-{count}-{suffix}", write)


def uneven_shards(bench: Bench, suffix: str) -> Path:
    """The same documents, with every other one in the first shard."""

    def write(folder: Path) -> None:
        folder.mkdir()
        lines = documents(bench)
        parts = [lines[::2], *(lines[1::2][shard :: SHARDS - 1] for shard in range(SHARDS - 1))]
        for shard, part in enumerate(parts):
            WRITERS[suffix](b"".join(part), folder / f"{shard:05}.{suffix}")

    return bench.prepared(f"shards-uneven-{suffix}", write)


def rules(bench: Bench) -> Command:
    return [
        *("--model", f"language={model_for(bench, 'manuals')}"),
        *("--keep", f"language={','.join(LANGUAGES)}", "--min", f"language={LEAST_LANGUAGE}"),
        *("--model", f"quality={model_for(bench, 'quality')}"),
        *("--min", f"quality:hq={LEAST_QUALITY}"),
    ]


def filtering(folder: Path, flags: Command, out: Path) -> Command:
    outputs: Command = ["-o", out / "kept", "--rejects", out / "gone", "--stats", out / "stats"]
    return ["ft-filter", folder, *flags, *outputs]


class Afresh(Weighed):
    """A run of `filtering` that finds nothing finished."""

    def __call__(self) -> float:
        shutil.rmtree(Path(str(self.command[-1])).parent, ignore_errors=True)
        return super().__call__()


def kept_ids(out: Path) -> set[str]:
    ids = set()
    for path in (out / "kept").rglob("*.jsonl.zst"):
        with zstandard.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            ids |= {json.loads(line)["id"] for line in lines}
    for path in (out / "kept").rglob("*.parquet"):
        ids |= set(pq.read_table(path)["id"].to_pylist())
    return ids


def beside_datatrove(bench: Bench) -> Iterator[Row]:
    turbo, folder = peers.turbo(bench), shards(bench, "jsonl.zst")
    out, their_out = bench.work / "filtered", bench.work / "filtered-by-datatrove"
    ours = Afresh(filtering(folder, [*rules(bench), "-j", WORKERS], out))
    with_turbo = f"PYTHONPATH={next((bench.work / 'turbo').glob('lib/*/site-packages'))}"
    models = model_for(bench, "manuals"), model_for(bench, "quality")
    job: Command = [
        Path(__file__).with_name("python_jobs.py"),
        "curate",
        *models,
        folder,
        their_out,
    ]
    theirs = SelfTimed(["env", with_turbo, sys.executable, *job])
    seconds, peer_seconds = bench.race(ours, theirs)
    kept = kept_ids(out)
    yield Row(
        case="",
        peer=f"{peers.library('datatrove')} with {turbo.name}",
        threads=WORKERS,
        our_seconds=seconds,
        peer_seconds=peer_seconds,
        target=10,
        answer="same documents",
        agrees=bool(kept) and kept == kept_ids(their_out),
        notes=f"{len(kept):,} are kept",
    )


def on_parquet(bench: Bench) -> Iterator[Row]:
    flags: Command = [*rules(bench), "-j", WORKERS]
    outs = {suffix: bench.work / f"filtered-{suffix}" for suffix in ("parquet", "jsonl.zst")}
    runs = [Afresh(filtering(shards(bench, suffix), flags, out)) for suffix, out in outs.items()]
    seconds, other = bench.race(*runs)
    same = kept_ids(outs["parquet"]) == kept_ids(outs["jsonl.zst"])
    yield Row("", "our zstd JSON Lines", WORKERS, seconds, other, 1 / 1.25, "same documents", same)


def many_shards(bench: Bench) -> Iterator[Row]:
    """The small model leaves little but the cost of each shard."""
    model = f"language={model_for(bench, 'lid176')}"
    flags: Command = ["--model", model, "--keep", "language=de,en", "-j", WORKERS]
    few, many = (
        filtering(
            shards(bench, "jsonl.zst", count, each=2), flags, bench.work / f"filtered-{count}"
        )
        for count in (FEW, 10 * FEW)
    )
    small, large = Afresh(few), Afresh(many)
    small_seconds, large_seconds = bench.race(small, large)
    yield Row(
        case="20,000 shards",
        peer="our time on 1/10, times 10",
        threads=WORKERS,
        our_seconds=large_seconds,
        peer_seconds=10 * small_seconds,
        target=0.8,
        answer="at most a tenth more memory",
        agrees=large.megabytes <= 1.1 * small.megabytes,
        notes=f"{large.megabytes:.1f} MB, and {small.megabytes:.1f} MB on the fewer",
    )


WORKLOADS: dict[str, Workload] = {
    "filter": beside_datatrove,
    "filter-parquet": on_parquet,
    "filter-shards": many_shards,
}
