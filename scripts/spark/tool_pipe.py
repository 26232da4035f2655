"""Streams keyed records through one run of a Latent tool. It needs no Spark."""

import contextlib
import re
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TypeVar

Key = TypeVar("Key")
Record = str | Sequence[object] | None

# The flags that have each tool read every line as one record, whatever it looks like.
TOOLS = {
    "ft-predict": ["--plain", "--encoding", "bytes"],  # A table's text may hold a NUL.
    "lda-infer": ["--plain"],
    "hmm-viterbi": ["--plain", "--per", "line", "--no-header"],
}

# With these, a line in would no longer mean a line out.
UNFIT_FLAGS = {
    *("i", "input", "o", "output", "format", "shard", "field", "per", "tokens", "names"),
    *("encoding", "header", "filter", "keep", "thresholds", "rejects", "split-by-label"),
}


class ToolError(RuntimeError):
    """The tool failed, or did not answer each record once."""


def check_flags(flags: Iterable[str]) -> None:
    for flag in flags:
        if flag.startswith("-") and flag.lstrip("-").partition("=")[0] in UNFIT_FLAGS:
            raise ValueError(f"{flag} cannot be used: the job needs one answer for each record")


def as_line(record: Record) -> bytes:
    text = record if isinstance(record, str) else " ".join(map(str, record or ()))
    return text.encode(errors="replace").replace(b"\n", b" ").replace(b"\r", b" ") + b"\n"


def feed(records: Iterable[tuple[Key, Record]], waiting: deque[Key], pipe: IO[bytes]) -> None:
    # If the tool has gone, its own message says why.
    with contextlib.suppress(BrokenPipeError), pipe:
        # A tool knows a file's kind by its first bytes, so they must not be a record's.
        pipe.write(b"\n")
        for key, record in records:
            waiting.append(key)
            pipe.write(as_line(record))


def with_key(message: str, waiting: deque[Key], answered: int) -> str:
    """Adds the key of the record whose line the message names."""
    place = re.search(r"stdin:(\d+)", message)
    index = int(place[1]) - 2 - answered if place else -1
    return f"{message} (key {waiting[index]!r})" if 0 <= index < len(waiting) else message


def answers(
    tool: Path, arguments: Sequence[str], records: Iterable[tuple[Key, Record]]
) -> Generator[tuple[Key, str], None, None]:
    """Each record's key with the line that the tool gives for it, in order."""
    command = [str(tool), *TOOLS[tool.name], *arguments]
    waiting: deque[Key] = deque()
    answered = 0
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as run,
        ThreadPoolExecutor(1) as thread,
    ):
        assert run.stdin and run.stdout
        feeding = thread.submit(feed, records, waiting, run.stdin)
        try:
            run.stdout.readline()
            for line in run.stdout:
                if not line.endswith(b"\n"):  # The tool died in the middle of it.
                    break
                if not waiting:
                    raise ToolError(f"{tool.name} gave more answers than there are records")
                answer = line[:-1].decode(errors="replace")
                if tool.name == "lda-infer":  # It opens with the line's number.
                    answer = answer.partition("\t")[2]
                answered += 1
                yield waiting.popleft(), answer
            run.wait()
        finally:
            run.kill()  # Frees the feeder, if we leave early.
        feeding.result()
        log.seek(0)
        message = log.read().decode(errors="replace").strip()

    if run.returncode != 0:
        message = message or f"{tool.name} ended with status {run.returncode}"
        raise ToolError(with_key(message, waiting, answered))
    if waiting:
        raise ToolError(f"{tool.name} gave no answer for {len(waiting)} records")
    if message:
        print(message, file=sys.stderr)
