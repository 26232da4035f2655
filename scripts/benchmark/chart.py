"""The charts: every workload's ratio beside its target, and perplexity against time."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmark import harness
from benchmark.harness import Row
from benchmark.headlines import against_fastest
from benchmark.results import Results

GOOD, BAD, FAINT = "#1f6fb2", "#d1242f", "#59636e"
BAR = 0.36
"""The height of a bar, where a workload has 1."""


def save(figure: Figure, path: Path) -> None:
    """The same figure gives the same bytes."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "latent"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def charted(results: Results, workloads: Iterable[str]) -> list[tuple[str, list[Row]]]:
    """Each workload's first case against its fastest peer, and any other that falls short."""
    shown = []
    for name in (name for name in workloads if name in results):
        quoted = against_fastest(results[name].rows)
        cases: dict[tuple[str, str], list[Row]] = {}
        for row in (row for row in results[name].rows if row.is_against_peer):
            if row.falls_short or (row in quoted and row.case == quoted[0].case):
                cases.setdefault((row.case, row.peer), []).append(row)
        for (case, _), rows in cases.items():
            shown.append((f"{name}, {case}".replace("`", "") if case else name, rows))
    return shown


def draw_case(axes: Axes, middle: float, case: Sequence[Row]) -> None:
    """Bars grow from 1x: to the right for a win, and to the left for a loss."""
    for index, row in enumerate(case):
        height = middle + (index - (len(case) - 1) / 2) * BAR
        colour, opacity = BAD if row.falls_short else GOOD, 1 if row.threads == 1 else 0.55
        axes.barh(height, row.ratio - 1, BAR * 0.9, left=1, color=colour, alpha=opacity)
        if row.target:
            axes.vlines(row.target, height - BAR / 2, height + BAR / 2, "black", lw=1.5)
    text = ", ".join(f"{harness.figure(row.ratio)}x" for row in case)
    text += "" if all(row.meets_target for row in case) else ", target missed"
    text += "" if all(row.agrees for row in case) else ", wrong answer"
    end = max(max(row.ratio, row.target or 1) for row in case)
    colour = BAD if any(row.falls_short for row in case) else "black"
    axes.text(end * 1.08, middle, text, color=colour, size=8, va="center")


def plot_ratios(results: Results, sections: Mapping[str, Iterable[str]], path: Path) -> None:
    shown = {job: cases for job, names in sections.items() if (cases := charted(results, names))}
    slots = sum(1 + len(cases) for cases in shown.values())
    figure = Figure(figsize=(9, 1.2 + 0.19 * slots), layout="constrained")
    axes = figure.subplots()
    titles: list[str] = []
    peers: list[str] = []
    for name, cases in shown.items():
        axes.axhline(len(titles) - 0.4, color=FAINT, lw=0.5)
        titles.append(name)
        peers.append("")
        for title, case in cases:
            draw_case(axes, len(titles), case)
            titles.append(title)
            peers.append(case[0].peer)

    ratios = [row.ratio for cases in shown.values() for _, case in cases for row in case]
    axes.set(xscale="log", xlim=(min([1, *ratios]) / 1.5, max([10, *ratios]) * 5))
    axes.set(ylim=(max(slots, 1), -0.4), xlabel="Times as fast as the peer, on a log scale")
    axes.xaxis.set_major_formatter("{x:,g}x")
    axes.xaxis.set_minor_formatter("")
    axes.tick_params(labeltop=True, left=False)
    axes.set_yticks(range(slots), titles, size=8)
    for label in axes.get_yticklabels():
        if label.get_text() in shown:
            label.set(weight="bold", size=9)
    right = axes.secondary_yaxis("right")
    right.set_yticks(range(slots), peers, size=8, color=FAINT)
    right.tick_params(right=False)
    axes.axvline(1, color="black", lw=0.8)
    axes.grid(axis="x", alpha=0.3)
    keys = [
        Line2D([], [], color=GOOD, lw=5, label="1 thread"),
        Line2D([], [], color=GOOD, lw=5, alpha=0.55, label="2 threads"),
        Line2D([], [], color=BAD, lw=5, label="Missed, slower or wrong"),
        Line2D([], [], color="black", marker="|", mew=1.5, ls="", label="Target"),
    ]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), frameon=False)
    save(figure, path)


def plot_curves(title: str, curves: Mapping[str, list[tuple[float, float]]], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for (name, points), marker in zip(curves.items(), "osD^v", strict=True):
        axes.plot(*zip(*points, strict=True), marker=marker, label=name)
    axes.set(xscale="log", xlabel="Seconds", ylabel="Held-out perplexity (lower is better)")
    axes.set_title(title)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, path)
