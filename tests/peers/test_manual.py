"""Runs the examples of the README and the manual, and checks their flags and links.

The blocks of one page run in order, in one copy of docs/examples, so select whole pages with -k.
A `console` block shows commands after "$ " and all that they print, and an `sh` block prints
nothing. A block with a line that opens with "# Needs" is skipped, once its flags are checked.
"""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These show how to build, install and time the tools, which would be out of place here.
NOT_RUN = {"benchmarks.md", "install.md"}
TOOLS = {source.stem.replace("_", "-") for source in (ROOT / "tools").glob("*.cc")}
OPTIONAL_PROGRAMS = {"fasttext", "lda-train-mpi", "parallel"}

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*<<'END'\n(?s:.*?)\nEND|(?:.*\\\n)*.*)\n", re.MULTILINE)
CALL = re.compile(rf"\b({'|'.join(TOOLS)})( (?:\\\n|[^\n|;&])*)")
DECIMAL = re.compile(r"\d+\.\d+(?:e-\d+)?")
TOP_WORDS = re.compile(r"(?<=\d%\t).*")


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str

    def __str__(self) -> str:
        return f"{self.page.name}:{self.line}"

    def steps(self) -> list[tuple[str, str]]:
        """Each shell command, and what it should print."""
        if self.language == "sh":
            return [(self.text, "")]
        before, *parts = COMMAND.split(self.text)
        assert not before, "a console block must open with a command"
        return list(zip(parts[::2], parts[1::2], strict=True))


@dataclass(frozen=True)
class Session:
    """What the earlier blocks of a page have left behind."""

    folder: Path
    variables: dict[str, object]


def blocks_of(page: Path) -> Iterator[Block]:
    text = page.read_text()
    for match in FENCE.finditer(text):
        if match[1] in ("console", "sh", "python"):
            yield Block(page, text.count("\n", 0, match.start()) + 1, match[1], match[2])


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@functools.cache
def flags_of(tool: str) -> set[str]:
    """Without their dashes, since a long flag may have one or two."""
    usage = subprocess.check_output([tool, "--help"], text=True)
    spellings = re.findall(r"^  (-\S+)", usage, re.MULTILINE)
    return {name.lstrip("-") for names in spellings for name in names.split(",")}


def unknown_flags(code: str) -> Iterator[str]:
    """The flags that some shell code gives to a tool which lacks them."""
    for tool, arguments in CALL.findall(code):
        # The flags of ft-compat depend on its command.
        if tool != "ft-compat" and shutil.which(tool):
            for name in set(re.findall(r"\s--?([a-zA-Z][\w-]*)", arguments)) - flags_of(tool):
                yield f"{tool} -{name}"


def assert_alike(printed: str, shown: str) -> None:
    """Topic models round differently on different CPUs, so decimals may differ by 1%, and words
    that are all but tied may swap places."""
    printed, shown = (
        TOP_WORDS.sub(lambda words: " ".join(sorted(words[0].split())), text)
        for text in (printed, shown)
    )
    assert DECIMAL.sub("X", printed) == DECIMAL.sub("X", shown)
    expected = [float(number) for number in DECIMAL.findall(shown)]
    assert [float(number) for number in DECIMAL.findall(printed)] == pytest.approx(expected, 0.01)


@pytest.fixture(scope="module")
def sessions() -> dict[Path, Session]:
    return {}


@pytest.mark.parametrize("block", [block for page in PAGES for block in blocks_of(page)], ids=str)
def test_an_example_runs_as_shown(
    block: Block, sessions: dict[Path, Session], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    assert not list(unknown_flags(block.text))
    if block.page.name in NOT_RUN:
        pytest.skip("only the flags of this page are checked")
    if need := re.search(r"^# Needs .*", block.text, re.MULTILINE):
        pytest.skip(need[0])
    for program in OPTIONAL_PROGRAMS.intersection(block.text.split()):
        if not shutil.which(program):
            pytest.fail(f"{program} is not installed; scripts/test installs it")

    if block.page not in sessions:
        shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
        sessions[block.page] = Session(tmp_path, {})
    session = sessions[block.page]
    monkeypatch.chdir(session.folder)

    if block.language == "python":
        exec(compile(block.text, str(block), "exec"), session.variables)
        return
    for command, shown in block.steps():
        result = subprocess.run(
            ["bash", "-eu", "-o", "pipefail", "-c", command],
            env=os.environ | {"HOME": str(session.folder), "LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
        assert result.returncode == 0, f"{command}\n{result.stdout}"
        assert_alike(result.stdout, shown)


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
def test_commands_in_the_text_have_real_flags(page: Path) -> None:
    spans = re.findall(r"`([^`]*)`", prose_of(page))
    assert not [flag for span in spans for flag in unknown_flags(span)]


@pytest.mark.parametrize(
    "name",
    [
        "labels",
        "filtering",
        "topics",
        "study",
        "nightly",
        "sequences",
        "conventions",
        "formats",
        "limits",
        "methods",
        "changelog",
    ],
)
def test_flags_named_alone_belong_to_some_tool(name: str) -> None:
    known = {flag for tool in TOOLS if shutil.which(tool) for flag in flags_of(tool)}
    named = re.findall(r"`--([\w-]+)", prose_of(ROOT / "docs" / f"{name}.md"))
    assert named and not set(named) - known


@each_page
def test_links_lead_somewhere(page: Path) -> None:
    def is_broken(link: str) -> bool:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return not target.exists() or (anchor != "" and anchor not in anchors_of(target))

    links = re.findall(r"\]\((?!https?:)([^)]*)\)", prose_of(page))
    assert not list(filter(is_broken, links))


def test_the_readme_lists_every_page() -> None:
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


def test_the_manual_stays_short() -> None:
    pages = [PAGES[0], *(ROOT / "docs").glob("*.md")]
    assert sum(len(page.read_text().split()) for page in pages) <= 28_000
