"""Prediction beside fastText-turbo, with Debian's fastText as the judge of the answers."""

import re
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmark import corpora, ft_data, peers
from benchmark.ft_data import corpus, trained
from benchmark.ft_limits import describe_limit
from benchmark.harness import Bench, Call, Command, Row, Workload, capture, figure, process, run

PROBABILITY_TOLERANCE = 2e-5


class Labeller:
    """A contestant that also reports, as "1.23 s", its time after loading the model."""

    def __init__(self, command: Command) -> None:
        self.call = Call(lambda: capture(command))
        self.laps_after_loading: list[float] = []

    def __call__(self) -> float:
        seconds = self.call()
        self.answer, log = self.call.answer.stdout, self.call.answer.stderr
        self.laps_after_loading.append(float(re.findall(rb"([0-9.]+) s\b", log)[-1]))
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
    return corpora.find(bench, corpora.LID176) if name == "lid176" else trained(bench, "glot")


def text_for(bench: Bench, name: str) -> Path:
    make: Callable[[Bench], bytes] = {
        "sentences": ft_data.sentences,
        "documents": ft_data.documents,
        "lid176": ft_data.mixed,
        "first-line": ft_data.first_line,
    }[name]
    return bench.prepared(f"{name}.txt", lambda to: to.write_bytes(make(bench)))


def ours(model: Path, text: Path, flags: str) -> Labeller:
    return Labeller(["ft-predict", model, text, "-v", *flags.split()])


def judged(bench: Bench, name: str, model: Path, text: Path) -> tuple[bytes, bytes]:
    """fastText's labels, and the same with their probabilities."""
    reference = bench.prepared(
        f"{name}.fasttext",
        lambda to: run([*peers.fasttext().command, "predict-prob", model, text], to),
    ).read_bytes()
    return re.sub(rb" \S+\n", b"\n", reference), reference


def prediction(name: str, target: float) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        model, text, peer = model_for(bench, name), text_for(bench, name), peers.turbo(bench)
        labels, reference = judged(bench, name, model, text)
        turbo = Labeller([*peer.command, "predict", model, text])
        one, two, scored, exact = (
            ours(model, text, flags)
            for flags in ("-j 1", "-j 2", "-j 1 --prob", "-j 1 --prob --exact")
        )
        theirs, plain, _, with_scores, exactly = bench.race(turbo, one, two, scored, exact)

        pairs = zip(turbo.answer.splitlines(), one.answer.splitlines(), strict=True)
        yield Row(
            case="",
            peer=peer.name,
            threads=1,
            our_seconds=plain,
            peer_seconds=theirs,
            target=target,
            answer="fastText's labels; `--prob` within 2e-5",
            agrees=one.answer == labels and close_to(scored.answer, reference),
            notes=f"{figure(turbo.after_loading / one.after_loading)}x with loading left out; "
            f"{figure(theirs / with_scores)}x with `--prob`; "
            f"turbo differs on {sum(a != b for a, b in pairs)} lines",
        )
        same = "fastText's bytes", exact.answer == reference
        yield Row("`--exact --prob`", peer.name, 1, exactly, theirs, 1, *same)
        yield Row(
            case="loading left out",
            peer="our one thread",
            threads=2,
            our_seconds=two.after_loading,
            peer_seconds=one.after_loading,
            target=1.7,
            answer="identical bytes",
            agrees=two.answer == one.answer,
            notes="" if name == "lid176" else describe_limit(model, text),
        )

    return workload


def first_line(bench: Bench) -> Iterator[Row]:
    model, text = trained(bench, "glot"), text_for(bench, "first-line")
    labels, _ = judged(bench, "first-line", model, text)
    peer = peers.turbo(bench)
    one, turbo = ours(model, text, "-j 1"), Labeller([*peer.command, "predict", model, text])
    seconds, theirs = bench.race(one, turbo)
    yield Row("", peer.name, 1, seconds, theirs, 10, "fastText's label", one.answer == labels)


def long_list(bench: Bench) -> Iterator[Row]:
    model, text = trained(bench, "glot"), text_for(bench, "sentences")
    both = [ours(model, text, f"-j 1 --prob --threshold 0.01 -k {k}") for k in (1, -1)]
    top, listed = bench.race(*both)
    firsts = [[line.split()[:1] for line in each.answer.splitlines()] for each in both]
    yield Row("", "our `-k 1`", 1, listed, top, None, "same top labels", firsts[0] == firsts[1])


def compact_rows(bench: Bench) -> Iterator[Row]:
    """The speed is that of `sentences`; the agreement is that of a more accurate model."""

    def compacted(name: str, rows: str) -> Path:
        model = trained(bench, name)
        return bench.prepared(
            f"{name}.{rows}", lambda to: run(["ft-quantize", model, "--rows", rows, "-o", to])
        )

    text, test = text_for(bench, "sentences"), corpus(bench, "lid-test")
    accurate = trained(bench, "accurate")
    original = capture(["ft-predict", accurate, test]).stdout.splitlines()
    for rows, least_agreement in ("f16", 0.999), ("int8", 0.995):
        models = compacted("glot", rows), trained(bench, "glot")
        seconds = bench.race(*(process(["ft-predict", model, text, "-j", 1]) for model in models))
        labels = capture(["ft-predict", compacted("accurate", rows), test]).stdout.splitlines()
        agreement = statistics.mean(a == b for a, b in zip(labels, original, strict=True))
        yield Row(
            case=rows,
            peer="our float rows",
            threads=1,
            our_seconds=seconds[0],
            peer_seconds=seconds[1],
            target=None,
            answer=f"at least {least_agreement:.1%} of the labels",
            agrees=agreement >= least_agreement,
            notes=f"{agreement:.2%} agree, at P@1 {ft_data.precision(accurate, test):.3f}",
        )


WORKLOADS: dict[str, Workload] = {
    "sentences": prediction("sentences", target=3),
    "documents": prediction("documents", target=5),
    "lid176": prediction("lid176", target=4),
    "first-line": first_line,
    "long-list": long_list,
    "compact-rows": compact_rows,
}
