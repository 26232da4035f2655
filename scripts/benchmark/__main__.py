"""Runs the chosen workloads and prints a Markdown table. Exits 1 on a wrong answer or a miss."""

import argparse
import sys
from pathlib import Path

from benchmark import (
    ft_predict,
    ft_train,
    gibbs,
    gibbs_cuda,
    hmm_train,
    lda,
    lda_curves,
    lda_mpi,
    tagging,
    viterbi,
    viterbi_growth,
)
from benchmark.harness import Bench, MissingData, Row, Workload

WORKLOADS: dict[str, Workload] = (
    ft_predict.WORKLOADS
    | ft_train.WORKLOADS
    | lda.WORKLOADS
    | gibbs.WORKLOADS
    | gibbs_cuda.WORKLOADS
    | lda_curves.WORKLOADS
    | lda_mpi.WORKLOADS
    | viterbi.WORKLOADS
    | viterbi_growth.WORKLOADS
    | hmm_train.WORKLOADS
    | tagging.WORKLOADS
)
HEADER = "| Workload | Threads | Peer | Peer, s | Latent, s | Ratio | Target | Answer |"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--data", type=Path, help="the folder of corpora and lid.176.ftz")
    parser.add_argument("--work", type=Path, required=True, help="where inputs and models are kept")
    parser.add_argument("--runs", type=int, default=3, help="runs of each side (default: 3)")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(WORKLOADS):
        parser.error(f"there is no workload {name}")
    return arguments


def describe(row: Row) -> str:
    target = "" if row.target is None else f"{row.target:g}x"
    cells = [
        f"`{row.workload}`",
        str(row.threads),
        row.peer,
        f"{row.peer_seconds:.3g}",
        f"{row.our_seconds:.3g}",
        f"{row.ratio:.3g}x",
        target if row.meets_target else f"{target}, **missed**",
        row.answer if row.agrees else f"**failed**: {row.answer}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    arguments = parse_arguments()
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.data, arguments.work, arguments.runs)
    print(HEADER, "|---" * (HEADER.count("|") - 1) + "|", sep="\n", flush=True)

    rows = []
    for name in arguments.names or WORKLOADS:
        try:
            for row in WORKLOADS[name](bench):
                print(describe(row), flush=True)
                rows.append(row)
        except MissingData as missing:
            print(f"skipped {name}: it needs {missing}", file=sys.stderr)
    return 0 if rows and all(row.agrees and row.meets_target for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
