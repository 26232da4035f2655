"""Times Latent beside its peers, checks the answers, and writes a table and a chart.

Exits with 1 if an answer is wrong or a target is missed, or else with 77 if anything was skipped.
"""

import argparse
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from benchmark import chart, full_size, lda_curves, report, results
from benchmark.catalogue import HEADLINE, SECTIONS, WORKLOADS
from benchmark.harness import ROOT, Bench, Skipped

PAGE = ROOT / "docs/benchmarks.md"
RATIOS = "ratios.svg"
PASSED, FAILED, SKIPPED = 0, 1, 77


def parse_arguments() -> argparse.Namespace:
    lists = (f"{name}: {' '.join(names)}" for name, names in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="\n".join(
            textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False)
            for text in (f"headline: {' '.join(HEADLINE)}", *lists)
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="WORKLOAD", help="any below, or headline (default: all)")
    add("--data", type=Path, metavar="DIR", help="corpora and lid.176.ftz that you already have")
    add("--work", type=Path, metavar="DIR", required=True, help="where all that is made is kept")
    add("--runs", type=int, default=Bench.runs, help="runs of each side (default: %(default)s)")
    add(
        "--patience",
        type=float,
        default=Bench.patience,
        metavar="SECONDS",
        help="a side that takes longer runs once (default: %(default)s)",
    )
    add("--full-size", action="store_true", help="allow full-*, which take an hour and 40 GB")
    add("--publish", action="store_true", help="run nothing; put the saved results in the docs")
    arguments = parser.parse_intermixed_args()
    for name in set(arguments.names) - {"headline", *WORKLOADS}:
        parser.error(f"there is no workload {name}")
    if not arguments.full_size and set(arguments.names) & set(full_size.WORKLOADS):
        parser.error("the full-* workloads need --full-size")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"--data: {arguments.data} is not a folder")
    if arguments.publish and arguments.names:
        parser.error("--publish takes no workloads; run them first")
    if arguments.publish and not results.load(arguments.work):
        parser.error(f"{arguments.work} has no results to publish")
    return arguments


def write_page(page: str, work: Path, path: Path) -> None:
    """Writes `page` with the saved results in it, and its chart beside it."""
    page = report.updated(page, SECTIONS, results.load(work))
    path.write_text(page)
    chart.plot_ratios(report.read_lines(page, SECTIONS), path.with_name(RATIOS))
    print(f"bench: wrote {path} and {RATIOS}", file=sys.stderr)


def publish(work: Path) -> None:
    write_page(PAGE.read_text(), work, PAGE)
    if lda_curves.NAME in results.load(work):
        shutil.copy(work / lda_curves.CHART, PAGE.parent)


def measure(bench: Bench, name: str, commit: str) -> int:
    """Prints the rows as they come, and saves them if the workload finishes."""
    rows = []
    try:
        for row in WORKLOADS[name](bench):
            print(report.table_row(report.line_of(name, row)[:-1]), flush=True)
            rows.append(row)
    except Skipped as reason:
        print(f"bench: skipped {name}: {reason}", file=sys.stderr)
        return SKIPPED
    except subprocess.CalledProcessError as error:
        said = (error.stderr or b"").decode(errors="replace")
        print(f"{said}bench: {name} failed: {error}", file=sys.stderr)
        results.save(bench.work, name, None)
        return FAILED
    results.save(bench.work, name, results.Result(results.current_setup(bench, commit), rows))
    return PASSED if all(row.agrees and row.meets_target for row in rows) else FAILED


def main() -> int:
    arguments = parse_arguments()
    if arguments.publish:
        publish(arguments.work)
        return PASSED

    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.work, arguments.data, arguments.runs, arguments.patience)
    commit = results.describe_commit()
    allowed = [name for name in WORKLOADS if arguments.full_size or name not in full_size.WORKLOADS]
    chosen = (HEADLINE if name == "headline" else [name] for name in arguments.names or allowed)
    print(report.table(report.COLUMNS[:-1], []), flush=True)
    outcomes = {measure(bench, name, commit) for name in dict.fromkeys(sum(chosen, []))}
    if results.load(bench.work):
        write_page(report.blank_page(SECTIONS), bench.work, bench.work / "results.md")
    return FAILED if FAILED in outcomes else max(outcomes)


if __name__ == "__main__":
    sys.exit(main())
