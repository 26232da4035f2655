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
from benchmark.catalogue import SECTIONS, WORKLOADS
from benchmark.harness import ROOT, Bench, Skipped
from benchmark.headlines import QUOTED

DOCS = ROOT / "docs"
PUBLISHED = DOCS / "benchmarks.json"
PAGES = DOCS / "benchmarks.md", ROOT / "README.md"
SAVED, RATIOS = "results.json", "ratios.svg"
PASSED, FAILED, SKIPPED = 0, 1, 77


def parse_arguments() -> argparse.Namespace:
    lists = (f"{name}: {' '.join(names)}" for name, names in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="\n".join(
            textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False)
            for text in (f"headline: {' '.join(QUOTED)}", *lists)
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
    if arguments.publish and not results.load(arguments.work / SAVED):
        parser.error(f"{arguments.work} has no results to publish")
    return arguments


def publish(work: Path) -> None:
    """The saved results replace the published ones of the same workloads."""
    saved = results.load(work / SAVED)
    known = results.load(PUBLISHED) | saved
    results.save({name: known[name] for name in WORKLOADS if name in known}, PUBLISHED)
    published = results.load(PUBLISHED)
    for page in PAGES:
        page.write_text(report.updated(page.read_text(), published))
    chart.plot_ratios(published, SECTIONS, DOCS / RATIOS)
    if lda_curves.NAME in saved:
        shutil.copy(work / lda_curves.CHART, DOCS)


def measure(bench: Bench, name: str, commit: str) -> int:
    """Prints the rows as they come, and saves them if the workload finishes."""
    saved, rows = results.load(bench.work / SAVED), []
    try:
        for row in WORKLOADS[name](bench):
            print(report.table_row(report.cells(name, row)), flush=True)
            rows.append(row)
    except Skipped as reason:
        print(f"bench: skipped {name}: {reason}", file=sys.stderr)
        return SKIPPED
    except subprocess.CalledProcessError as error:
        said = (error.stderr or b"").decode(errors="replace")
        print(f"{said}bench: {name} failed: {error}", file=sys.stderr)
        saved.pop(name, None)
        results.save(saved, bench.work / SAVED)
        return FAILED
    saved[name] = results.Result(results.current_setup(bench, commit), rows)
    results.save(saved, bench.work / SAVED)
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
    chosen = (QUOTED if name == "headline" else [name] for name in arguments.names or allowed)
    print(report.table(report.COLUMNS, []), flush=True)
    outcomes = {measure(bench, name, commit) for name in dict.fromkeys(sum(chosen, []))}
    if saved := results.load(bench.work / SAVED):
        (bench.work / "results.md").write_text(report.all_rows(saved) + "\n")
        chart.plot_ratios(saved, SECTIONS, bench.work / RATIOS)
        print(f"bench: wrote results.md and {RATIOS} in {bench.work}", file=sys.stderr)
    return FAILED if FAILED in outcomes else max(outcomes)


if __name__ == "__main__":
    sys.exit(main())
