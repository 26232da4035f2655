"""Turns results into Markdown tables.

In a page, the table NAME stands between `<!-- bench: NAME -->` and `<!-- end -->`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmark import full_size, scaling
from benchmark.catalogue import WORKLOADS
from benchmark.harness import Row, figure
from benchmark.headlines import HEADLINES, against_fastest
from benchmark.results import Results, Setup

COLUMNS = ["Workload", "Threads", "Peer", "Peer, s", "Latent, s", "Ratio", "Target"]
COLUMNS += ["Answer", "Notes"]


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cell.replace('|', '/') for cell in cells)} |"


def table(columns: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join([table_row(columns), "|---" * len(columns) + "|", *map(table_row, rows)])


def listed(items: Iterable[object], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(map(str, items)))


def spread(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return listed(map(figure, ordered[:1] + ordered[-1:]), " to ")


def title(workload: str, case: str) -> str:
    return f"`{workload}`, {case}" if case else f"`{workload}`"


def marked(row: Row, value: float | None = None) -> str:
    """The ratio, or the value that stands for it, with any fault of the row."""
    text = figure(row.ratio if value is None else value)
    if not row.agrees:
        return f"**{text}, failed**"
    return text if row.meets_target else f"**{text}, missed**"


def cells(workload: str, row: Row) -> list[str]:
    seconds = map(figure, (row.peer_seconds, row.our_seconds))
    target = figure(row.target) if row.target else ""
    name = title(workload, row.case)
    return [name, str(row.threads), row.peer, *seconds, marked(row), target, row.answer, row.notes]


def rows_of(results: Results, workloads: Iterable[str]) -> Iterator[tuple[str, Row]]:
    return ((name, row) for name in workloads if name in results for row in results[name].rows)


def all_rows(results: Results) -> str:
    return table(COLUMNS, (cells(name, row) for name, row in rows_of(results, results)))


def headlines(results: Results) -> str:
    lines = [
        [
            headline.job,
            listed(headline.threads),
            listed(row.peer for row in rows),
            spread(row.ratio for row in rows),
            headline.answer if headline.holds(results) else "**A check failed**",
        ]
        for headline in HEADLINES
        if (rows := headline.rows(results))
    ]
    return table(["Job", "Threads", "Peer", "Times as fast", "The answer"], lines)


def shortfalls(results: Results) -> str:
    """A line for each workload, except those that have a table of their own."""
    others = (name for name in results if name not in scaling.JOBS | full_size.WORKLOADS)
    faults: dict[str, list[Row]] = defaultdict(list)
    for name, row in rows_of(results, others):
        if row.falls_short:
            faults[name].append(row)

    def failed_checks(rows: list[Row]) -> str:
        texts = (text for row in rows if not row.agrees for text in (row.answer, row.notes))
        return listed(filter(None, texts), "; ")

    lines = [
        [
            title(name, listed((row.case for row in rows), "; ")),
            listed(row.threads for row in rows),
            listed(row.peer for row in rows),
            spread(row.ratio for row in rows),
            spread(row.target for row in rows if row.target),
            failed_checks(rows),
        ]
        for name, rows in faults.items()
    ]
    return table(["Workload", "Threads", "Against", "Ratio", "Target", "Failed check"], lines)


def many_cores(results: Results) -> str:
    jobs: dict[str, list[Row]] = defaultdict(list)
    for name, row in rows_of(results, scaling.JOBS):
        jobs[title(name, row.case)].append(row)
    lines = [
        [
            job,
            marked(span),
            figure(span.target or 0),
            marked(work, 1 / work.ratio),
            marked(two),
            span.notes,
        ]
        for job, (span, work, two) in jobs.items()
    ]
    columns = ["Job", "Work over span", "Target", "Work at 32 threads over 1"]
    return table([*columns, "2 threads over 2 processes", "Traffic and memory"], lines)


def at_full_size(results: Results) -> str:
    lines = [
        [title(name, row.case), figure(row.our_seconds), row.notes, row.peer, marked(row)]
        for name, row in rows_of(results, full_size.WORKLOADS)
    ]
    return table(["Job", "Seconds", "Peak", "Against", "Ratio"], lines)


def has_only_brief(rows: list[Row]) -> bool:
    return any(row.is_brief for row in rows) and not against_fastest(rows)


def setups(results: Results) -> str:
    machines: dict[tuple[str, str], list[Setup]] = defaultdict(list)
    for setup in sorted((result.setup for result in results.values()), key=lambda x: x.date):
        machines[setup.machine, setup.corpora].append(setup)
    lines = [
        [
            *machine_and_corpora,
            str(len(runs)),
            listed((runs[0].date, runs[-1].date), " to "),
            listed(run.commit for run in runs),
        ]
        for machine_and_corpora, runs in machines.items()
    ]
    text = table(["Machine", "Corpora", "Workloads", "Dates", "Commits"], lines)
    brief = (name for name, result in results.items() if has_only_brief(result.rows))
    absent = (name for name in WORKLOADS if name not in results)
    for remark, names in ("Under a second, so not in the summary", brief), ("Not measured", absent):
        if quoted := listed(f"`{name}`" for name in names):
            text += f"\n\n{remark}: {quoted}."
    return text


TABLES: dict[str, Callable[[Results], str]] = {
    "headlines": headlines,
    "shortfalls": shortfalls,
    "many cores": many_cores,
    "full size": at_full_size,
    "setups": setups,
}


def updated(page: str, results: Results) -> str:
    return re.sub(
        r"(?s)<!-- bench: ([a-z ]+) -->.*?<!-- end -->",
        lambda block: f"<!-- bench: {block[1]} -->\n{TABLES[block[1]](results)}\n<!-- end -->",
        page,
    )
