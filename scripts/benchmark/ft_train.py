"""Training beside Debian's fastText."""

import filecmp
from collections.abc import Iterator

from benchmark.ft_data import TRAININGS, corpus, precision, training_flags
from benchmark.harness import Bench, Row, Workload, process


def training(name: str) -> Workload:
    def workload(bench: Bench) -> Iterator[Row]:
        ours, theirs = bench.work / "trained-by-latent", bench.work / "trained-by-fasttext"
        models = ours.with_suffix(".bin"), theirs.with_suffix(".bin")
        for threads, target in (1, 5), (2, None):
            seconds = bench.race(
                process(["ft-train", *training_flags(bench, name, ours, threads)]),
                process(["fasttext", "supervised", *training_flags(bench, name, theirs, threads)]),
            )
            if threads == 1:
                answer, agrees = "identical bytes", filecmp.cmp(*models, shallow=False)
            else:
                test = corpus(bench, f"{TRAININGS[name][0]}-test")
                our_score, their_score = (precision(model, test) for model in models)
                answer = f"P@1 {our_score:.3f}, theirs {their_score:.3f}"
                agrees = our_score > their_score - 0.01
            yield Row(
                f"train-{name}", "fastText", threads, seconds[0], seconds[1], target, answer, agrees
            )

    return workload


WORKLOADS: dict[str, Workload] = {
    f"train-{name}": training(name) for name in ("glot", "hs", "news", "ova")
}
