"""The least time in which one core could label a text with a dense softmax model."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmark.harness import Call, figure


def best_time(job: Callable[[], object]) -> float:
    return min(Call(job)() for _ in range(3))


def fasttext_hash(text: str) -> int:
    value = 2166136261
    for byte in text.encode():
        value = (value ^ (byte if byte < 128 else byte + 0xFFFFFF00)) * 16777619 & 0xFFFFFFFF
    return value


def describe_limit(model: Path, text: Path) -> str:
    """Each distinct row is read once, at the speed of reading a file's pages in order, and the
    output layer runs at the speed of a large matrix product in NumPy's BLAS."""
    with model.open("rb") as file:
        header = struct.unpack("<14id3i", file.read(76))
    dim, buckets, minn, maxn, labels = header[2], header[10], header[11], header[12], header[17]

    lines = text.read_bytes()
    words = {f"<{word.decode()}>" for word in lines.split()}
    ngrams = {
        word[start : start + length]
        for word in words
        for length in range(minn, maxn + 1)
        for start in range(len(word) - length + 1)
    }
    row_bytes = len({fasttext_hash(ngram) % buckets for ngram in ngrams}) * dim * 4
    operations = 2 * lines.count(b"\n") * labels * dim

    mapped = np.memmap(model, dtype=np.uint8, mode="r")
    bandwidth = mapped.size / best_time(mapped.max)
    square = np.ones((2048, 2048), dtype=np.float32)
    with threadpool_limits(1):
        rate = 2 * len(square) ** 3 / best_time(lambda: square @ square)
    return (
        f"One core's limit is {figure(row_bytes / bandwidth + operations / rate)} s: "
        f"{row_bytes / 1e9:.2f} GB at {bandwidth / 1e9:.1f} GB/s and "
        f"{operations / 1e9:.1f} GFLOP at {rate / 1e9:.0f} GFLOP/s"
    )
