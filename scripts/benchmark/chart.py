"""The charts: every workload's ratio beside its target, and perplexity against time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from benchmark.report import Line, times

GOOD, BAD, FAINT = "#1f6fb2", "#d1242f", "#59636e"
BAR = 0.36
"""The height of a bar, where a workload has 1."""


def save(figure: Figure, path: Path) -> None:
    """The same figure gives the same bytes."""
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "latent"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def charted(lines: Sequence[Line]) -> list[list[Line]]:
    """The first case of each workload that has an outside peer, and any case that falls short."""
    cases: dict[tuple[str, str], list[Line]] = {}
    for line in lines:
        cases.setdefault((line.title, line.peer), []).append(line)
    firsts = {line.workload: line for line in reversed(lines) if not line.is_against_ourselves}
    return [
        case
        for case in cases.values()
        if case[0] in firsts.values() or any(line.falls_short for line in case)
    ]


def draw_case(axes: Axes, middle: float, case: Sequence[Line]) -> None:
    """Bars grow from 1x: to the right for a win, and to the left for a loss."""
    for index, line in enumerate(case):
        height = middle + (index - (len(case) - 1) / 2) * BAR
        ratio, colour = times(line.ratio), BAD if line.falls_short else GOOD
        opacity = 1 if line.threads == "1" else 0.55
        axes.barh(height, ratio - 1, BAR * 0.9, left=1, color=colour, alpha=opacity)
        if line.target:
            axes.vlines(times(line.target), height - BAR / 2, height + BAR / 2, "black", lw=1.5)
    text = ", ".join(line.ratio for line in case)
    text += ", target missed" if any(line.is_missed for line in case) else ""
    text += ", wrong answer" if any(line.is_failed for line in case) else ""
    end = max(1, *(times(cell) for line in case for cell in (line.ratio, line.target) if cell))
    colour = BAD if any(line.falls_short for line in case) else "black"
    axes.text(end * 1.08, middle, text, color=colour, size=8, va="center")


def plot_ratios(sections: Mapping[str, Sequence[Line]], path: Path) -> None:
    shown = {name: cases for name, lines in sections.items() if (cases := charted(lines))}
    slots = sum(1 + len(cases) for cases in shown.values())
    figure = Figure(figsize=(9, 1.2 + 0.19 * slots), layout="constrained")
    axes = figure.subplots()
    titles: list[str] = []
    peers: list[str] = []
    for name, cases in shown.items():
        axes.axhline(len(titles) - 0.4, color=FAINT, lw=0.5)
        titles.append(name)
        peers.append("")
        for case in cases:
            draw_case(axes, len(titles), case)
            titles.append(case[0].title.replace("`", ""))
            peers.append(case[0].peer)

    ratios = [times(line.ratio) for cases in shown.values() for case in cases for line in case]
    axes.set(xscale="log", xlim=(min([1, *ratios]) / 1.5, max([10, *ratios]) * 5))
    axes.set(ylim=(slots, -0.4), xlabel="Times as fast as the peer, on a log scale")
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
