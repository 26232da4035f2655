"""A file of results: each workload's latest rows, with where and how they were measured."""

import datetime
import json
import os
import platform
import re
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmark import corpora
from benchmark.harness import ROOT, Bench, Command, Row, capture


@dataclass(frozen=True)
class Setup:
    date: str
    commit: str
    machine: str
    corpora: str
    runs: str


@dataclass(frozen=True)
class Result:
    setup: Setup
    rows: list[Row]


Results = dict[str, Result]
"""By the name of the workload."""


def describe_machine() -> str:
    about = Path("/proc/cpuinfo").read_text()
    model = re.search(r"(?m)^model name\s*: (.*)", about)
    vectors = [name for name in ("avx512f", "avx2", "sve", "asimd") if name in about.split()]
    cores = f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}"
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return ", ".join([cores, *map(str.upper, vectors[:1]), system])


def describe_commit() -> str:
    """The last commit that changed the code which is measured."""
    git: Command = ["git", "-C", ROOT]
    code = ["--", "CMakeLists.txt", "scripts/cmake", "formats", "lib", "tools"]
    try:
        commit = capture([*git, "log", "-1", "--format=%h", *code]).stdout.decode().strip()
        return commit + (", edited" if capture([*git, "status", "-s", *code]).stdout else "")
    except (OSError, subprocess.CalledProcessError):
        return "unknown"


def current_setup(bench: Bench, commit: str) -> Setup:
    repeated = f"{bench.runs}, or 1 if over {bench.patience:g} s"
    return Setup(
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
        commit=commit,
        machine=describe_machine(),
        corpora=corpora.describe(bench),
        runs="1" if bench.runs == 1 else repeated,
    )


def load(path: Path) -> Results:
    saved = json.loads(path.read_text()) if path.exists() else {}
    return {
        name: Result(Setup(**result["setup"]), [Row(**row) for row in result["rows"]])
        for name, result in saved.items()
    }


def save(results: Results, path: Path) -> None:
    """Each row gets a line of its own, so that grep finds it and a diff shows it."""

    def line(record: Setup | Row) -> str:
        fields = {k: float(f"{v:.4g}") if "seconds" in k else v for k, v in asdict(record).items()}
        # A comparison in NumPy gives a bool of its own, which JSON does not know.
        return json.dumps(fields, ensure_ascii=False, default=lambda scalar: scalar.item())

    workloads = (
        f'"{name}": {{"setup": {line(result.setup)}, "rows": [\n  '
        + ",\n  ".join(map(line, result.rows))
        + "]}"
        for name, result in results.items()
    )
    draft = path.with_name(f"draft-{path.name}")
    draft.write_text("{\n" + ",\n".join(workloads) + "\n}\n")
    draft.rename(path)
