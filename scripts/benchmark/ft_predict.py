"""Prediction beside fastText-turbo, with Debian's fastText as the judge of the answers."""

import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmark import ft_data
from benchmark.ft_data import corpus, output_of, trained, turbo_command
from benchmark.ft_limits import least_seconds
from benchmark.harness import Bench, Command, Row, Workload, process, run

PROBABILITY_TOLERANCE = 2e-5


class Labeller:
    """A contestant that also reports, as "1.23 s", its time after loading the model."""

    def __init__(self, command: Command) -> None:
        self.command = [str(word) for word in command]
        self.answer = b""
        self.laps_after_loading: list[float] = []

    def __call__(self) -> float:
        start = time.perf_counter()
        result = subprocess.run(self.command, capture_output=True, check=True)
        seconds = time.perf_counter() - start
        self.answer = result.stdout
        self.laps_after_loading.append(float(re.findall(rb"([0-9.]+) s\b", result.stderr)[-1]))
        return seconds

    @property
    def after_loading(self) -> float:
        return statistics.median(self.laps_after_loading)


def close_to(answer: bytes, reference: bytes) -> bool:
    """Whether two outputs of labels and probabilities agree as the default path promises."""
    ours, theirs = answer.split(), reference.split()
    return ours[::2] == theirs[::2] and all(
        abs(float(our) - float(their)) <= PROBABILITY_TOLERANCE * (1 + 1e-9)
        for our, their in zip(ours[1::2], theirs[1::2], strict=True)
    )


def model_for(bench: Bench, name: str) -> Path:
    return bench.data("lid.176.ftz") if name == "lid176" else trained(bench, "glot")


def text_for(bench: Bench, name: str) -> Path:
    make: Callable[[Bench], bytes] = {
        "sentences": ft_data.sentences,
        "documents": ft_data.documents,
        "lid176": ft_data.mixed,
        "first-line": ft_data.first_line,
    }[name]
    return bench.prepared(f"{name}.txt", lambda to: to.write_bytes(make(bench)))


def prediction(name: str, target: float) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model, text = model_for(bench, name), text_for(bench, name)
        reference = bench.prepared(
            f"{name}.fasttext", lambda to: run(["fasttext", "predict-prob", model, text], to)
        ).read_bytes()
        labels = re.sub(rb" \S+\n", b"\n", reference)

        turbo = Labeller([*turbo_command(bench), "predict", model, text])
        one, two, scored, exact = (
            Labeller(["ft-predict", model, text, "-v", *flags.split()])
            for flags in ("-j 1", "-j 2", "-j 1 --prob", "-j 1 --prob --exact")
        )
        run(["cat", model])  # Warms the page cache.
        theirs, ours, _, ours_scored, ours_exact = bench.race(turbo, one, two, scored, exact)

        same = "fastText's labels", one.answer == labels
        yield Row(name, "turbo", 1, ours, theirs, target, *same)
        if name == "first-line":
            return
        yield Row(
            f"{name} --prob",
            "turbo",
            1,
            ours_scored,
            theirs,
            None,
            "within 2e-5",
            close_to(scored.answer, reference),
        )
        yield Row(
            f"{name} --exact",
            "turbo",
            1,
            ours_exact,
            theirs,
            1,
            "fastText's bytes",
            exact.answer == reference,
        )
        yield Row(
            name, "turbo, loading left out", 1, one.after_loading, turbo.after_loading, None, *same
        )
        yield Row(
            name,
            "our one thread, loading left out",
            2,
            two.after_loading,
            one.after_loading,
            1.7,
            "same bytes",
            two.answer == one.answer,
        )
        if name != "lid176":
            floor, method = least_seconds(model, text)
            yield Row(
                name, "memory and FMA limits", 1, one.after_loading, floor, None, method, True
            )

    return workload


def long_list(bench: Bench) -> Iterator[Row]:
    model, text = model_for(bench, "sentences"), text_for(bench, "sentences")
    top = Labeller(["ft-predict", model, text, "-j", 1, "-v", "--prob", "--threshold", "0.01"])
    listed = Labeller([*top.command, "-k", "-1"])
    top_seconds, listed_seconds = bench.race(top, listed)
    firsts = [[line.split()[:1] for line in each.answer.splitlines()] for each in (top, listed)]
    yield Row(
        "sentences -k -1 --threshold 0.01",
        "our -k 1",
        1,
        listed_seconds,
        top_seconds,
        None,
        "same top labels",
        firsts[0] == firsts[1],
    )


def compact_rows(bench: Bench) -> Iterator[Row]:
    """The speed is that of `sentences`; the agreement is that of a more accurate model."""

    def compacted(name: str, rows: str) -> Path:
        model = trained(bench, name)
        return bench.prepared(
            f"{name}.{rows}", lambda to: run(["ft-quantize", model, "--rows", rows, "-o", to])
        )

    text, test = text_for(bench, "sentences"), corpus(bench, "lid-test")
    accurate = trained(bench, "accurate")
    original = output_of(["ft-predict", accurate, test]).splitlines()
    for rows, least_agreement in ("f16", 0.999), ("int8", 0.995):
        models = compacted("glot", rows), trained(bench, "glot")
        run(["cat", *models])
        seconds = bench.race(*(process(["ft-predict", model, text, "-j", 1]) for model in models))
        labels = output_of(["ft-predict", compacted("accurate", rows), test]).splitlines()
        agreement = statistics.mean(a == b for a, b in zip(labels, original, strict=True))
        answer = f"{agreement:.2%} agree, at P@1 {ft_data.precision(accurate, test):.3f}"
        yield Row(
            f"sentences, {rows} rows",
            "our float rows",
            1,
            seconds[0],
            seconds[1],
            None,
            answer,
            agreement >= least_agreement,
        )


WORKLOADS: dict[str, Workload] = {
    "sentences": prediction("sentences", target=3),
    "documents": prediction("documents", target=5),
    "lid176": prediction("lid176", target=4),
    "first-line": prediction("first-line", target=10),
    "long-list": long_list,
    "compact-rows": compact_rows,
}
