"""Writes results into the tables of a Markdown page, and keeps the rows that were not run again.

The page is the only record of a published figure, so its summary and its chart are made from its
own rows. What stands between `<!-- bench: NAME -->` and `<!-- end -->` is written here; NAME is a
section's heading, `summary` or `setups`.
"""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from typing import NamedTuple

from benchmark.harness import Row, figure
from benchmark.results import Result, Setup

Sections = Mapping[str, Iterable[str]]
"""The names of the workloads under each heading."""

COLUMNS = ["Workload", "Threads", "Peer", "Peer, s", "Latent, s", "Ratio", "Target"]
COLUMNS += ["Answer", "Notes", "Setup"]
SETUP_COLUMNS = ["Setup", "Date", "Commit", "Machine", "Corpora", "Runs of each side"]
MISSED, FAILED = "**missed**", "**failed**"


class Line(NamedTuple):
    """A row as the page shows it."""

    title: str
    threads: str
    peer: str
    peer_seconds: str
    our_seconds: str
    ratio: str
    target: str
    answer: str
    notes: str
    setup: str

    @property
    def workload(self) -> str:
        return self.title.split("`")[1]

    @property
    def is_missed(self) -> bool:
        return MISSED in self.target

    @property
    def is_failed(self) -> bool:
        return FAILED in self.answer

    @property
    def is_against_ourselves(self) -> bool:
        return self.peer.startswith("our ")

    @property
    def falls_short(self) -> bool:
        is_loss = not self.is_against_ourselves and times(self.ratio) < 1
        return self.is_missed or self.is_failed or is_loss


def times(cell: str) -> float:
    """The number in a cell such as "1,200x" or "1.7x, **missed**"."""
    return float(cell.partition("x")[0].replace(",", ""))


def line_of(workload: str, row: Row, setup: str = "") -> Line:
    target = "" if row.target is None else f"{figure(row.target)}x"
    return Line(
        title=f"`{workload}`, {row.case}" if row.case else f"`{workload}`",
        threads=str(row.threads),
        peer=row.peer,
        peer_seconds=figure(row.peer_seconds),
        our_seconds=figure(row.our_seconds),
        ratio=f"{figure(row.ratio)}x",
        target=target if row.meets_target else f"{target}, {MISSED}",
        answer=row.answer if row.agrees else f"{FAILED}: {row.answer}",
        notes=row.notes,
        setup=setup,
    )


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cell.replace('|', '/') for cell in cells)} |"


def table(columns: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join([table_row(columns), "|---" * len(columns) + "|", *map(table_row, rows)])


def block(name: str, text: str = "") -> str:
    return f"<!-- bench: {name} -->\n\n{text}\n\n<!-- end -->"


def find_block(page: str, name: str) -> str:
    found = re.search(rf"(?s)<!-- bench: {re.escape(name)} -->.*?<!-- end -->", page)
    if found is None:
        raise ValueError(f"the page has no <!-- bench: {name} --> followed by <!-- end -->")
    return found[0]


def read_table(page: str, name: str) -> list[list[str]]:
    rows = re.findall(r"(?m)^\|(.*)\|$", find_block(page, name))
    return [[cell.strip() for cell in row.split("|")] for row in rows[2:]]


def read_lines(page: str, sections: Sections) -> dict[str, list[Line]]:
    return {name: [Line(*cells) for cells in read_table(page, name)] for name in sections}


def blank_page(sections: Sections) -> str:
    parts = [f"## {name}\n\n{block(name)}" for name in sections]
    return "\n\n".join(["# Results", block("summary"), block("setups"), *parts]) + "\n"


def summary(sections: Mapping[str, list[Line]]) -> str:
    """The least and the greatest ratio against each peer, and every row that fell short."""

    def spread(lines: Iterable[Line]) -> str:
        ratios = sorted((line.ratio for line in lines), key=times)
        return " to ".join(dict.fromkeys(ratios[:1] + ratios[-1:]))

    def link(section: str) -> str:
        return f"[{section}](#{section.lower().replace(' ', '-')})"

    ratios, shortfalls = [], []
    for section, lines in sections.items():
        sound = [line for line in lines if not (line.is_against_ourselves or line.is_failed)]
        for peer in dict.fromkeys(line.peer for line in sound):
            by_threads = ([x for x in sound if (x.peer, x.threads) == (peer, n)] for n in "12")
            ratios.append([link(section), peer, *map(spread, by_threads)])
        shortfalls += [
            [x.title, x.threads, x.peer, FAILED if x.is_failed else x.ratio, x.target]
            for x in lines
            if x.falls_short
        ]
    text = table(["Job", "Peer", "Times as fast, 1 thread", "2 threads"], ratios)
    if not shortfalls:
        return f"{text}\n\nNo row misses its target, fails its check or is slower than a peer."
    columns = ["Misses, failures and losses", "Threads", "Against", "Ratio", "Target"]
    return f"{text}\n\n{table(columns, shortfalls)}"


def section_text(lines: list[Line], workloads: Iterable[str]) -> str:
    absent = [f"`{name}`" for name in workloads if all(line.workload != name for line in lines)]
    parts = [table(COLUMNS, lines)] if lines else []
    return "\n\n".join(parts + ([f"Not measured: {', '.join(absent)}."] if absent else []))


def updated(page: str, sections: Sections, results: Mapping[str, Result]) -> str:
    """The page, with each result in place of its workload's earlier rows."""
    numbers = {Setup(*cells[1:]): cells[0] for cells in read_table(page, "setups")}
    unused = (str(n) for n in itertools.count(1) if str(n) not in numbers.values())
    for result in results.values():
        if result.setup not in numbers:
            numbers[result.setup] = next(unused)

    lines = read_lines(page, sections)
    for section, workloads in sections.items():
        earlier, lines[section] = lines[section], []
        for name in workloads:
            if name in results:
                setup = numbers[results[name].setup]
                lines[section] += [line_of(name, row, setup) for row in results[name].rows]
            else:
                lines[section] += [line for line in earlier if line.workload == name]

    used = {line.setup for line in itertools.chain(*lines.values())}
    setups = [[number, *astuple(setup)] for setup, number in numbers.items() if number in used]
    setups.sort(key=lambda cells: int(cells[0]))
    texts = {name: section_text(lines[name], workloads) for name, workloads in sections.items()}
    texts |= {"summary": summary(lines), "setups": table(SETUP_COLUMNS, setups)}
    for name, text in texts.items():
        page = page.replace(find_block(page, name), block(name, text))
    return page
