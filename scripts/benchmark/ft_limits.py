"""The least time in which one core could label a text, by its memory and by its arithmetic."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

import fasttext
import numpy as np
from threadpoolctl import threadpool_limits

from benchmark.harness import Bench, Call, figure


def best_time(job: Callable[[], object]) -> float:
    return min(Call(job)() for _ in range(3))


@cache
def bytes_per_second() -> float:
    """Of reading in order."""
    block = np.ones(1 << 30, dtype=np.uint8)
    return block.size / best_time(block.max)


@cache
def operations_per_second() -> float:
    """Of a large matrix product in NumPy's BLAS."""
    square = np.ones((2048, 2048), dtype=np.float32)
    with threadpool_limits(1):
        return 2 * len(square) ** 3 / best_time(lambda: square @ square)


def fasttext_hash(word: bytes) -> int:
    value = 2166136261
    for byte in word:
        value = (value ^ (byte if byte < 128 else byte + 0xFFFFFF00)) * 16777619 & 0xFFFFFFFF
    return value


def count_work(model_path: Path, text: Path) -> tuple[float, int]:
    """The share of the model's rows that the text uses, and the operations that add one vector for
    each word and score each label."""
    model = fasttext.load_model(str(model_path))
    settings, lines = model.f.getArgs(), text.read_bytes()
    words = lines.replace(b"\n", b" </s> ").split()
    distinct = set(words)
    used = np.zeros(len(model.words) + settings.bucket, dtype=bool)
    for word in distinct:
        used[model.f.getSubwords(word, "replace")[1]] = True
    if settings.wordNgrams > 1:
        hashes = {word: fasttext_hash(word) for word in distinct}
        each = np.array([hashes[word] for word in words], np.uint32).view(np.int32).astype("u8")
        ngrams = each
        for length in range(1, settings.wordNgrams):
            ngrams = ngrams[:-1] * 116049371 + each[length:]
            used[len(model.words) + ngrams % settings.bucket] = True
    operations = 2 * settings.dim * (len(words) + lines.count(b"\n") * len(model.labels))
    return 1 if model.is_quantized() else used.mean(), operations


def describe_limits(bench: Bench, model: Path, text: Path, seconds: float, stored: Path) -> str:
    """`stored` is the model in the form that was timed."""
    counted = bench.prepared(
        f"{model.stem}-{text.stem}.work",
        lambda to: to.write_text(json.dumps(count_work(model, text))),
    )
    share, operations = json.loads(counted.read_text())
    memory = (share * stored.stat().st_size + text.stat().st_size) / bytes_per_second()
    arithmetic = operations / operations_per_second()
    return f"{figure(seconds / memory)}x memory's limit, {figure(seconds / arithmetic)}x FMA's"
