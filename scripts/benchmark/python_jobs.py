"""The programs that are timed in Python. Each prints the seconds that count on standard error.

python_jobs.py each|list PACKAGE MODEL TEXT        prints each line's top label
python_jobs.py datatrove PACKAGE MODEL FOLDER OUT  filters JSON Lines by language
python_jobs.py curate LANGUAGE QUALITY FOLDER OUT  filters them by two models, in datatrove

A PACKAGE is latent or fasttext. Our seconds include loading the model. Those of fastText's own
`predict` do not.
"""

import functools
import importlib
import shutil
import sys
import time
from collections.abc import Callable
from typing import Any

WORKERS = 2
LANGUAGES = ["de", "ja", "ru"]
LEAST_LANGUAGE = 0.8
LEAST_QUALITY = 0.2


def predict(how: str, package: str, model_path: str, text_path: str) -> float:
    fasttext = importlib.import_module("latent.fasttext" if package == "latent" else package)
    with open(text_path, encoding="utf-8", newline="\n") as text:
        lines = [line.removesuffix("\n") for line in text]
    start = time.perf_counter()
    model = fasttext.load_model(model_path)
    if package != "latent":
        start = time.perf_counter()
    labels = model.predict(lines)[0] if how == "list" else [model.predict(x)[0] for x in lines]
    seconds = time.perf_counter() - start
    sys.stdout.writelines(" ".join(best) + "\n" for best in labels)
    return seconds


@functools.cache
def loaded(path: str) -> Any:
    return importlib.import_module("fasttext").load_model(path)


class Preloaded:
    """Stands in for the model that datatrove would download. fastText's cannot be pickled, so the
    workers get it by being forked."""

    def __init__(self, path: str) -> None:
        self.path = path
        loaded(path)

    def predict(self, text: str, k: int) -> Any:
        return sys.modules[__name__].loaded(self.path).predict(text, k)


def execute(steps: list[Any], out: str) -> float:
    from datatrove.executor import LocalPipelineExecutor

    start = time.perf_counter()
    LocalPipelineExecutor(
        steps, WORKERS, logging_dir=f"{out}/logs", skip_completed=False, start_method="fork"
    ).run()
    return time.perf_counter() - start


def filter_languages(package: str, model_path: str, folder: str, out: str) -> float:
    """With FineWeb2's floor on the scores that are kept in the metadata."""
    from datatrove.pipeline import filters, readers, writers

    if package == "latent":
        from latent.datatrove import LanguageFilter

        step = LanguageFilter(keep_top_pairs_threshold=0.01, model=model_path)
    else:
        step = filters.LanguageFilter(keep_top_pairs_threshold=0.01)
        step.model._model = Preloaded(model_path)
    steps = [readers.JsonlReader(folder), step, writers.JsonlWriter(out, compression=None)]
    return execute(steps, out)


def curate(language_model: str, quality_model: str, folder: str, out: str) -> float:
    from datatrove.pipeline import filters, readers, writers

    def writer(name: str) -> Any:
        return writers.JsonlWriter(f"{out}/{name}", compression="zstd")

    shutil.rmtree(out, ignore_errors=True)
    language = filters.LanguageFilter(LANGUAGES, LEAST_LANGUAGE, writer("gone/language"))
    language.model._model = Preloaded(language_model)
    quality = filters.FastTextClassifierFilter(
        quality_model,
        keep_labels=("hq", LEAST_QUALITY),
        exclusion_writer=writer("gone/quality"),
        newline_replacement=" ",
    )
    quality._model = Preloaded(quality_model)
    steps = [readers.JsonlReader(folder), language, quality, writer("kept")]
    return execute(steps, out)


if __name__ == "__main__":
    job, *words = sys.argv[1:]
    others: dict[str, Callable[..., float]] = {"datatrove": filter_languages, "curate": curate}
    seconds = others[job](*words) if job in others else predict(job, *words)
    print(f"{seconds:.3f} s", file=sys.stderr)
