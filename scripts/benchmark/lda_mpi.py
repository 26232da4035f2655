"""What MPI costs: ranks of one thread, beside one process of two threads.

Open MPI's start counts, but not its search for networks. With vb, both ranks make the whole update,
and their two copies of the model share one cache. With gibbs, each rank applies all the other's
changes after a sweep.
"""

import re

from benchmark import peers
from benchmark.gibbs import MOST_PERPLEXITY
from benchmark.harness import Bench, Command, Contestant, Row, Workload, process
from benchmark.lda import LIKE_GENSIM, THREADS, TOPICS, describe_perplexities, wiki

MOST_OVERHEAD = 1.2
ALGORITHMS = {"defaults": "", "alike": LIKE_GENSIM, "gibbs": "--algorithm gibbs --sweeps 200"}


def overhead(bench: Bench, case: str) -> Row:
    """Four ranks are judged by their answer alone, since they may have only two cores."""
    mpirun, corpus = peers.mpirun(), wiki(bench, 35_000)
    alone, shared, log = (bench.work / name for name in ("alone.lda", "shared.lda", "log"))
    arguments: Command = [corpus.matrix, "--topics", TOPICS, *ALGORITHMS[case].split(), "-v"]

    def on(ranks: int) -> Contestant:
        tool: Command = ["lda-train-mpi", *arguments, "-j", 1, "-o", shared]
        no_search_for_networks = ["--mca", "pml", "ob1"]
        return process([*mpirun.command, *no_search_for_networks, "-n", ranks, *tool], stderr=log)

    def outcome() -> tuple[float, str]:
        return corpus.score_file(shared), re.findall(r"exchanged (.*)", log.read_text())[0]

    threaded: Command = ["lda-train", *arguments, "-j", THREADS, "-o", alone]
    one_process, two_ranks = bench.race(process(threaded, stderr=log.with_name("log-1")), on(2))
    theirs, (of_two, sent_by_two) = corpus.score_file(alone), outcome()
    on(4)()
    of_four, sent_by_four = outcome()
    return Row(
        case=case,
        peer="our one process",
        threads=THREADS,
        our_seconds=two_ranks,
        peer_seconds=one_process,
        target=1 / MOST_OVERHEAD,
        answer=f"{describe_perplexities(of_two, theirs)}; {of_four:,.0f} on 4 ranks",
        agrees=max(of_two, of_four) < MOST_PERPLEXITY * theirs,
        notes=f"{mpirun.name}; 2 ranks exchange {sent_by_two}; 4 exchange {sent_by_four}",
    )


WORKLOADS: dict[str, Workload] = {
    "lda-mpi": lambda bench: (overhead(bench, case) for case in ALGORITHMS)
}
