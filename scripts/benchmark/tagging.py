"""Part-of-speech tagging: the accuracy of a counted model, and hmmlearn decoding the same model.

hmmlearn is timed on `decode` alone, with the model and the symbols in memory; hmm-viterbi as a
whole process, which reads both. The smoothing was tuned on a held-out fifth of the training text.
"""

import json
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import numpy as np

from benchmark import corpora, peers
from benchmark.harness import Bench, Row, UserCall, Workload, process, run
from benchmark.hmm import Floats, Ints, Model

LEAST_ACCURACY = 0.965
KINDS = {"Lu": "A", "Lt": "A", "Ll": "a", "Lm": "x", "Lo": "x", "Nd": "0", "Pd": "-"}

Sentence = list[tuple[str, str]]


def read_sentences(text: str) -> list[Sentence]:
    blocks = (block.split("\n") for block in text.strip("\n").split("\n\n"))
    return [[line.partition("\t")[::2] for line in block] for block in blocks]


def word_classes(word: str) -> list[str]:
    """As docs/methods.md defines them, from the widest to the narrowest."""
    kinds = [KINDS.get(unicodedata.category(character), ".") for character in word]
    shape = kinds[0] + "".join(kind for kind in "ax0-" if kind in kinds and kind != kinds[0])
    folded = "".join("0" if character.isdecimal() else character.lower() for character in word)
    suffixes = (folded[-length:] for length in range(1, min(5, len(word)) + 1))
    return ["<unknown>", f"<unknown:{shape}>", *(f"<unknown:{shape}:{end}>" for end in suffixes)]


def hmmlearn_tagging(model: dict[str, Any], sentences: list[Sentence]) -> UserCall[Ints]:
    ids = {name: number for number, name in enumerate(model["symbols"])}

    def dense(row: list[float] | dict[str, float], names: list[str]) -> Floats:
        return np.array(row if isinstance(row, list) else [row.get(name, 0) for name in names])

    def encode(word: str) -> int:
        known = [word] if word in ids else list(takewhile(ids.__contains__, word_classes(word)))
        return ids[known[-1]]

    symbols = np.array([encode(word) for sentence in sentences for word, _ in sentence])
    return Model(
        start=dense(model["start"], model["states"]),
        transition=np.array([dense(row, model["states"]) for row in model["transition"]]),
        emission=np.array([dense(row, model["symbols"]) for row in model["emission"]]),
    ).hmmlearn_decoding(symbols, np.array([len(sentence) for sentence in sentences]))


def tagging(bench: Bench) -> Iterator[Row]:
    train, test = (corpora.find(bench, f"pos-{part}.tsv.gz") for part in ("train", "test"))
    model, output = bench.work / "tagging.json", bench.work / "tagging.tsv"
    run(["hmm-train", "--tagged", train, "-o", model])
    fields = json.loads(model.read_text(encoding="utf-8"))
    sentences = read_sentences(corpora.unpacked(test).decode())
    peer = hmmlearn_tagging(fields, sentences)
    ours = process(["hmm-viterbi", model, test, "--tokens", "--format", "tsv", "-j", 1], output)
    peer_seconds, our_seconds = bench.race(peer, ours)

    peer_tags = [fields["states"][state] for state in peer.answer]
    truth = [pair for sentence in sentences for pair in sentence]
    found = [pair for sentence in read_sentences(output.read_text("utf-8")) for pair in sentence]
    accuracy = float(np.mean([ours == true for ours, true in zip(found, truth, strict=True)]))
    differences = sum(tag != other for (_, tag), other in zip(found, peer_tags, strict=True))
    yield Row(
        case="",
        peer=peers.library("hmmlearn"),
        threads=1,
        our_seconds=our_seconds,
        peer_seconds=peer_seconds,
        target=None,
        answer=f"{accuracy:.2%} right (target {LEAST_ACCURACY:.1%}); {differences} tags differ",
        agrees=accuracy >= LEAST_ACCURACY and differences <= len(truth) // 10_000,  # Ties.
    )


WORKLOADS: dict[str, Workload] = {"tagging": tagging}
