"""How scripts/bench times, saves and publishes, with workloads whose rows are made up."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest
from benchmark import __main__ as command
from benchmark import chart, report, results
from benchmark.catalogue import SECTIONS, WORKLOADS
from benchmark.harness import Bench, Row, Skipped, run

WIN = Row("", "peer 1.0", 1, 0.01, 12.34, 3, "same", True)
MISS = replace(WIN, case="hard", our_seconds=6.17)
LOSS = replace(WIN, case="harder", our_seconds=24.68, target=None)
WRONG = replace(WIN, case="odd", our_seconds=0.001, agrees=False)
TOYS = {"Toys": ["first", "second", "third"]}


def result(date: str, *rows: Row) -> results.Result:
    return results.Result(results.Setup(date, "abc", "A machine", "As pinned", "3"), list(rows))


def test_a_race_takes_turns_and_medians_and_spares_a_slow_side(tmp_path: Path) -> None:
    for patience, medians in (60, [3, 20]), (0, [1, 10]):
        clock = iter([1.0, 10, 9, 20, 3, 90]).__next__
        assert Bench(tmp_path, patience=patience).race(clock, clock) == medians


def test_rows_that_are_not_run_again_keep_their_figures_and_setup() -> None:
    old = {"first": result("May", WIN, MISS), "second": result("June", WIN)}
    page = report.updated("Prose.\n" + report.blank_page(TOYS), TOYS, old)
    page = report.updated(page, TOYS, {"first": result("July", replace(WIN, our_seconds=1))})
    dates = {cells[0]: cells[1] for cells in report.read_table(page, "setups")}
    lines = report.read_lines(page, TOYS)["Toys"]
    assert [(line.workload, line.ratio, dates[line.setup]) for line in lines] == [
        ("first", "12.3x", "July"),
        ("second", "1,230x", "June"),
    ]
    assert page.startswith("Prose.") and "Not measured: `third`." in page
    assert "May" not in page and report.MISSED not in page


def test_misses_losses_and_wrong_answers_lead_the_page_and_the_chart(tmp_path: Path) -> None:
    rows = WIN, replace(WIN, case="easy"), MISS, LOSS, WRONG
    page = report.updated(report.blank_page(TOYS), TOYS, {"first": result("May", *rows)})
    summary = report.find_block(page, "summary")
    assert "| 0.5x to 1,230x |" in summary
    assert "hard | 1 | peer 1.0 | 2x | 3x, **missed** |" in summary
    assert "harder | 1 | peer 1.0 | 0.5x |" in summary
    assert "odd | 1 | peer 1.0 | **failed** |" in summary

    chart.plot_ratios(report.read_lines(page, TOYS), tmp_path / "chart.svg")
    drawn = (tmp_path / "chart.svg").read_text()
    for text in ">1,230x<", ">2x, target missed<", ">0.5x<", "wrong answer<":
        assert text in drawn
    assert "easy" not in drawn


def test_the_published_summary_follows_from_the_published_rows() -> None:
    page = command.PAGE.read_text()
    assert report.updated(page, SECTIONS, {}) == page


@pytest.mark.parametrize(
    ("ending", "status", "is_saved"),
    [(WIN, 0, True), (MISS, 1, True), (WRONG, 1, True), ("skip", 77, False), ("crash", 1, False)],
)
def test_runs_add_up_and_only_a_pass_exits_with_zero(
    ending: Row | str, status: int, is_saved: bool, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def workload(_: Bench) -> Iterator[Row]:
        yield WIN
        if ending == "crash":
            run(["false"])
        if not isinstance(ending, Row):
            raise Skipped("it needs something")
        yield ending

    results.save(tmp_path, "lid176", result("May", WIN))
    monkeypatch.setitem(WORKLOADS, "tagging", workload)
    monkeypatch.setattr(sys, "argv", ["bench", "--work", str(tmp_path), "tagging"])
    assert command.main() == status
    assert list(results.load(tmp_path)) == ["lid176", "tagging"][: 1 + is_saved]
    assert ("| `tagging` |" in (tmp_path / "results.md").read_text()) == is_saved
