"""What MPI costs: ranks of one thread, beside one process of two threads."""

import re
import shutil
from collections.abc import Iterator

from benchmark.harness import Bench, Command, Contestant, MissingData, Row, Workload, run
from benchmark.lda import THREADS, TOPICS, read_topics, wiki

MOST_OVERHEAD = 1.25
ALGORITHMS = ["", "--chunksize 2000 --iterations 50", "--algorithm gibbs --sweeps 200"]


def overhead(bench: Bench) -> Iterator[Row]:
    if shutil.which("lda-train-mpi") is None:
        raise MissingData("lda-train-mpi, which is built if Open MPI is installed")
    corpus = wiki(bench, 35_000)
    alone, shared, log = (bench.work / name for name in ("alone.lda", "shared.lda", "log"))

    for flags in ALGORITHMS:
        arguments: Command = [corpus.matrix, "--topics", TOPICS, *flags.split(), "-v"]

        def contestant(command: Command) -> Contestant:
            return lambda: run(command, stderr=log)

        def on(ranks: int, arguments: Command = arguments) -> Contestant:
            mpirun: Command = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", ranks]
            return contestant([*mpirun, "lda-train-mpi", *arguments, "-j", 1, "-o", shared])

        threaded = contestant(["lda-train", *arguments, "-j", THREADS, "-o", alone])
        one_process, two_ranks = bench.race(threaded, on(2))
        theirs = corpus.score(read_topics(alone))
        for ranks, target in [(2, 1 / MOST_OVERHEAD), (4, None)]:
            seconds = two_ranks if ranks == 2 else on(ranks)()
            mine = corpus.score(read_topics(shared))
            traffic = re.findall(r"exchanged (.*)", log.read_text())[0]
            yield Row(
                workload=f"mpirun -n {ranks} {flags}".strip(),
                peer="one process of two threads",
                threads=1,
                our_seconds=seconds,
                peer_seconds=one_process,
                target=target,
                answer=f"perplexity {mine:,.0f} against {theirs:,.0f}; {traffic}",
                agrees=mine < 1.02 * theirs,
            )


WORKLOADS: dict[str, Workload] = {"lda-mpi": overhead}
