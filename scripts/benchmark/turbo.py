"""A command line for fastText-turbo, whose package has none. It runs in turbo's own environment.

turbo.py predict MODEL TEXT [K THRESHOLD]  prints each line's labels, and the time of `predict`
turbo.py supervised|skipgram FLAGS...      trains with fastText's flags, and saves the model
turbo.py quantize MODEL                    prints the time of `quantize`
turbo.py version
"""

import contextlib
import importlib.metadata
import sys
import time

import fasttext


def predict(model_path: str, text_path: str, k: str = "1", threshold: str = "0") -> None:
    model = fasttext.load_model(model_path)
    with open(text_path, encoding="utf-8", newline="\n") as text:
        lines = [line.removesuffix("\n") for line in text]
    start = time.perf_counter()
    labels, _ = model.predict(lines, int(k), float(threshold))
    print(f"{time.perf_counter() - start:.3f} s", file=sys.stderr)
    sys.stdout.writelines(" ".join(best) + "\n" for best in labels)


def quantize(model_path: str) -> None:
    model = fasttext.load_model(model_path)
    start = time.perf_counter()
    model.quantize()
    print(f"{time.perf_counter() - start:.3f} s", file=sys.stderr)


def typed(value: str) -> int | float | str:
    for kind in int, float:
        with contextlib.suppress(ValueError):
            return kind(value)
    return value


def train(kind: str, *words: str) -> None:
    flags = {name[1:]: typed(value) for name, value in zip(words[::2], words[1::2], strict=True)}
    prefix = flags.pop("output")
    if kind == "supervised":
        model = fasttext.train_supervised(**flags)
    else:
        model = fasttext.train_unsupervised(model=kind, **flags)
    model.save_model(f"{prefix}.bin")


if __name__ == "__main__":
    if sys.argv[1] == "predict":
        predict(*sys.argv[2:])
    elif sys.argv[1] == "quantize":
        quantize(sys.argv[2])
    elif sys.argv[1] == "version":
        print(importlib.metadata.version("fasttext-turbo"))
    else:
        train(*sys.argv[1:])
