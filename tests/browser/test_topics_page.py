"""The page of lda-topics --html, in headless Chromium."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

MARKUP = "</script><img src=x>"

# Added to the end of the page. It uses the page as a person would, and notes what it sees.
VISITOR = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);
const look = () => ({
  listed: all('nav a').length,
  heading: texts('h2')[0],
  words: texts('.word .label'),
  bars: all('.word .bar').map(element => element.getBoundingClientRect().width),
  marked: texts('main mark'),
  documents: texts('article'),
  images: document.images.length,
});
const search = text => {
  all('input')[0].value = text;
  all('input')[0].dispatchEvent(new Event('input'));
  return look();
};
const seen = {opened: look(), flour: search('FLOUR'), absent: search('zzz'), cleared: search('')};
addEventListener('hashchange', () => {
  seen.clicked = look();
  document.title = JSON.stringify(seen);
});
all('nav a').at(-1).click();
</script>"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """The topics, largest first, and what the visitor saw."""
    folder = tmp_path_factory.mktemp("page")

    def output(command):
        return subprocess.check_output(command, shell=True, cwd=folder, text=True, timeout=120)

    text = (Path(__file__).parents[2] / "docs/examples/hobbies.txt").read_text()
    (folder / "text").write_text(text + MARKUP + " flour dough oven" * 9)
    output("lda-corpus text -o c")
    words = (folder / "c_wordids.txt").read_text().replace("butter", MARKUP)
    (folder / "words").write_text(words)
    output("grep -v crc32 c.mm | lda-train - --vocab words --topics 5 -o m")
    page = output("lda-topics m --html --top 6 --corpus text")
    (folder / "page.html").write_text(page + VISITOR)
    dom = output(
        "chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile"
        " --window-size=1200,800 --virtual-time-budget=5000 --dump-dom page.html"
    )
    topics = json.loads(output("lda-topics m --json --top 6"))["topics"]
    seen = json.loads(html.unescape(re.search("<title>(.*)</title>", dom)[1]))
    return sorted(topics, key=lambda topic: -topic["share"]), seen


def test_it_opens_on_the_largest_topic_with_bars_to_scale(visit):
    topics, seen = visit
    opened, words = seen["opened"], topics[0]["words"]
    assert (opened["listed"], opened["heading"]) == (5, f"Topic {topics[0]['topic']}")
    assert opened["words"] == [entry["word"] for entry in words]
    assert opened["bars"][0] > 50
    scale = opened["bars"][0] / words[0]["probability"]
    assert opened["bars"] == pytest.approx([scale * entry["probability"] for entry in words], abs=1)


def test_search_narrows_the_list_and_marks_the_word(visit):
    _, seen = visit
    assert [seen[step]["listed"] for step in ("flour", "absent", "cleared")] == [1, 0, 5]
    assert seen["flour"]["marked"] == ["flour"]


def test_a_click_shows_that_topic(visit):
    topics, seen = visit
    assert seen["clicked"]["heading"] == f"Topic {topics[-1]['topic']}"
    assert len(seen["clicked"]["documents"]) == 5


def test_markup_in_words_and_documents_stays_text(visit):
    flour = visit[1]["flour"]
    assert MARKUP in flour["words"]
    assert MARKUP in flour["documents"][0]
    assert flour["images"] == 0
