"""How scripts/bench times, saves and publishes, with workloads whose rows are made up."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest
from benchmark import __main__ as command
from benchmark import chart, growth, report, results
from benchmark.catalogue import WORKLOADS
from benchmark.harness import Bench, Row, Skipped, lengthen, run
from benchmark.headlines import HEADLINES

WIN = Row("", "peer 1.0", 1, 1, 1234, 3, "same", True)
MISS = replace(WIN, case="hard", our_seconds=617)
LOSS = replace(WIN, case="harder", our_seconds=2468, target=None)
BRIEF = replace(WIN, our_seconds=0.9)
WRONG = replace(WIN, case="odd", our_seconds=0.1, agrees=False)


def result(date: str, *rows: Row) -> results.Result:
    return results.Result(results.Setup(date, "abc", "A machine", "As pinned", "3"), list(rows))


def test_a_race_takes_turns_and_medians_and_spares_a_slow_side(tmp_path: Path) -> None:
    for patience, medians in (60, [3, 20]), (0, [1, 10]):
        clock = iter([1.0, 10, 9, 20, 3, 90]).__next__
        assert Bench(tmp_path, patience=patience).race(clock, clock) == medians


def test_publishing_replaces_only_the_workloads_that_were_run(tmp_path, monkeypatch) -> None:
    page, published = tmp_path / "page.md", tmp_path / "published.json"
    for name, value in ("DOCS", tmp_path), ("PUBLISHED", published), ("PAGES", [page]):
        monkeypatch.setattr(command, name, value)
    page.write_text("Prose.\n<!-- bench: headlines -->\nStale.\n<!-- end -->\n")
    old = {"filter": result("May", WIN, MISS), "select": result("June", WIN)}
    results.save(old | {"retired": result("April", WIN)}, published)
    new = {"filter": result("July", replace(WIN, threads=2, our_seconds=100))}
    results.save(new, tmp_path / command.SAVED)
    command.publish(tmp_path)
    assert results.load(published) == old | new
    assert page.read_text().startswith("Prose.") and "Stale" not in page.read_text()
    assert "| 2 | peer 1.0 | 12.3 |" in page.read_text()


def test_a_headline_is_against_the_fastest_peer_of_each_workload() -> None:
    quick, own = (
        replace(WIN, peer="quick", peer_seconds=100),
        replace(MISS, case="", peer="our twin"),
    )
    rows = {"viterbi-2": result("May", WIN, quick, own, LOSS), "viterbi-8": result("May", WIN)}
    assert "| 1 | quick, peer 1.0 | 100 to 1,230 | An optimal path |" in report.headlines(rows)
    rows["viterbi-16"] = result("May", quick, replace(WIN, agrees=False))
    assert "| **A check failed** |" in report.headlines(rows)


def test_a_run_of_under_a_second_is_named_but_not_quoted() -> None:
    rows = {"viterbi-2": result("May", WIN), "viterbi-8": result("May", BRIEF)}
    assert "| peer 1.0 | 1,230 |" in report.headlines(rows)
    assert "not in the summary: `viterbi-8`." in report.setups(rows)
    assert [title for title, _ in chart.charted(rows, rows)] == ["viterbi-2"]


@pytest.mark.parametrize("each", [1e-5, 0.2, 5])
def test_an_input_is_lengthened_until_it_takes_a_second_and_no_further(each) -> None:
    drawn = []
    times = lengthen(drawn.append, lambda: 0.02 + each * drawn[-1])
    assert times == drawn[-1] and 1 < each * times < max(2, 2 * each)


def test_misses_losses_and_wrong_answers_are_on_the_page_and_the_chart(tmp_path: Path) -> None:
    rows = {"toy": result("May", WIN, replace(WIN, case="easy"), MISS, LOSS, WRONG)}
    line = "| `toy`, hard; harder; odd | 1 | peer 1.0 | 0.5 to 12,300 | 3 | same |"
    assert report.shortfalls(rows).endswith(line)
    assert "span-known" in report.shortfalls({"span-known": result("May", WRONG)})

    chart.plot_ratios(rows, {"Toys": ["toy", "other"]}, tmp_path / "chart.svg")
    drawn = (tmp_path / "chart.svg").read_text()
    for text in ">1,230x<", ">2x, target missed<", ">0.5x<", "wrong answer<":
        assert text in drawn
    assert "easy" not in drawn


def test_the_published_tables_follow_from_the_published_results() -> None:
    published = results.load(command.PUBLISHED)
    for page in command.PAGES:
        assert report.headlines(published) in page.read_text()
        assert report.updated(page.read_text(), published) == page.read_text()
    assert len(command.PAGES[0].read_text().splitlines()) <= 180
    for headline in HEADLINES:
        assert set(headline.workloads) <= set(WORKLOADS) and headline.rows(published)


@pytest.mark.parametrize("fixed", [0, 10, 50])
def test_a_fixed_cost_does_not_hide_quadratic_growth(fixed) -> None:
    def passes(cost) -> bool:
        usual, middle, largest = (fixed + cost(scale) for scale in growth.SCALES)
        return growth.forecast(usual, middle) / largest >= growth.TARGET

    assert passes(lambda n: 10 * n) and passes(lambda n: 10 * n**1.15)
    assert not passes(lambda n: n * n)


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

    results.save({"lid176": result("May", WIN)}, tmp_path / command.SAVED)
    monkeypatch.setitem(WORKLOADS, "tagging", workload)
    monkeypatch.setattr(sys, "argv", ["bench", "--work", str(tmp_path), "tagging"])
    assert command.main() == status
    assert list(results.load(tmp_path / command.SAVED)) == ["lid176", "tagging"][: 1 + is_saved]
    assert ("| `tagging` |" in (tmp_path / "results.md").read_text()) == is_saved
