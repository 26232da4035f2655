"""The page of lda-topics --html, in headless Chromium."""

import csv
import html
import io
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.io

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

MARKUP = "</script><img src=x>"
CORPUS = "--corpus t.jsonl --field text --over year"

# Added to the end of the page. It uses the page as a person would, and notes what it sees.
VISITOR = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(element => element.textContent);
const look = () => ({
  listed: all('nav a').length - 1,
  heading: texts('h2')[0],
  rows: texts('.row'),
  bars: all('.value').map(element => element.getBoundingClientRect().width),
  circles: all('circle.topic').map(circle => [circle.cx.baseVal.value, circle.cy.baseVal.value]),
  trends: all('.trend').map(line => line.getAttribute('d')),
  marked: texts('nav mark'),
  documents: all('article').map(article => article.innerText),
  images: document.images.length,
});
const set = (selector, value) => {
  all(selector)[0].value = value;
  all(selector)[0].dispatchEvent(new Event('input'));
  return look();
};
const follow = anchor => new Promise(done => {
  addEventListener('hashchange', () => done(look()), {once: true});
  anchor.dispatchEvent(new MouseEvent('click', {bubbles: true, cancelable: true}));
});
(async () => {
  const seen = {opened: look()};
  seen.flour = set('header input', 'FLOUR');
  seen.absent = set('header input', 'zzz');
  set('header input', '');
  seen.topic = await follow(all('nav a[href="#0"]')[0]);
  for (const summary of all('summary')) summary.click();
  seen.whole = look();
  let file;
  URL.createObjectURL = blob => { file = blob; return 'javascript:'; };
  all('button').at(-1).click();
  seen.saved = await file.text();
  seen.distinctive = set('[type=range]', 0);
  set('[type=range]', 1);
  seen.word = await follow(all('main svg a')[0]);
  document.title = JSON.stringify(seen);
})();
</script>"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    """What the visitor saw, and a way to ask the tools."""
    folder = tmp_path_factory.mktemp("page")

    def output(command):
        return subprocess.check_output(command, shell=True, cwd=folder, text=True, timeout=120)

    lines = (Path(__file__).parents[2] / "docs/examples/hobbies.txt").read_text().splitlines()
    # Two themes get words in common, since the map of equally distant topics has no one axis.
    lines = [line + " quiet night" * (i % 5 in (2, 3)) for i, line in enumerate(lines)]
    lines.append(MARKUP + " flour dough oven" * 40 + " THE END")
    records = [{"year": 1990 + i % 4, "text": line} for i, line in enumerate(lines)]
    (folder / "t.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    output("lda-corpus t.jsonl --field text -o c")
    words = (folder / "c_wordids.txt").read_text().replace("butter", MARKUP)
    (folder / "words").write_text(words)
    output("grep -v crc32 c.mm | lda-train - --vocab words --topics 5 -o unnamed")
    output(f"lda-name unnamed '0={MARKUP}' -o m")
    page = output(f"lda-topics m --html --top 6 {CORPUS}")
    (folder / "page.html").write_text(page + VISITOR)
    dom = output(
        "chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile"
        " --window-size=1200,800 --virtual-time-budget=5000 --dump-dom page.html"
    )
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1])), output


def top_words(output, flags=""):
    return json.loads(output(f"lda-topics m --json --top 6 {flags}"))["topics"][0]["words"]


def test_it_opens_on_a_map_and_the_trends(visit):
    opened = visit[0]["opened"]
    assert (opened["listed"], opened["heading"], len(opened["trends"])) == (5, "All topics", 5)
    assert len({tuple(centre) for centre in opened["circles"]}) == 5


def test_the_map_shows_the_principal_coordinates(visit):
    seen, output = visit
    roots = np.sqrt(scipy.io.mmread(io.StringIO(output("lda-topics m --matrix"))))
    first = np.linalg.svd(roots - roots.mean(axis=0))[0][:, 0]
    assert abs(np.corrcoef(first, np.array(seen["opened"]["circles"])[:, 0])[0, 1]) > 0.9


def test_a_topic_has_bars_and_a_trend_to_scale(visit):
    seen, output = visit
    topic, words = seen["topic"], top_words(output)
    assert topic["rows"] == [entry["word"] for entry in words]
    assert topic["bars"][0] > 50
    scale = topic["bars"][0] / words[0]["probability"]
    assert topic["bars"] == pytest.approx([scale * entry["probability"] for entry in words], abs=1)
    rows = csv.DictReader(io.StringIO(output(f"lda-topics m --prevalence {CORPUS}")))
    shares = [float(row["share"]) for row in rows if row["topic"] == "0"]
    heights = [float(point.split()[1]) for point in topic["trends"][0].split("L")]
    assert np.corrcoef(shares, heights)[0, 1] < -0.999


def test_the_slider_ranks_words_as_the_tool_does(visit):
    seen, output = visit
    assert seen["distinctive"]["rows"] == [
        each["word"] for each in top_words(output, "--relevance 0")
    ]


def test_search_narrows_the_list_and_marks_the_word(visit):
    seen, _ = visit
    assert [seen[step]["listed"] for step in ("flour", "absent")] == [1, 0]
    assert seen["flour"]["marked"] == ["flour"]


def test_a_word_leads_to_its_topics_and_a_document_opens_whole(visit):
    seen, _ = visit
    assert seen["word"]["heading"] == seen["topic"]["rows"][0]
    assert seen["word"]["rows"][0] == f"0 {MARKUP}"
    assert ["THE END" in seen[step]["documents"][0] for step in ("topic", "whole")] == [False, True]


def test_markup_stays_text_on_the_page_and_in_a_saved_figure(visit):
    seen, _ = visit
    assert seen["topic"]["heading"] == f"Topic 0: {MARKUP}"
    assert MARKUP in seen["topic"]["rows"]
    assert MARKUP in seen["whole"]["documents"][0]
    assert seen["whole"]["images"] == 0
    saved = ElementTree.fromstring(seen["saved"]).iterfind(".//{*}text[@class='row']")
    assert [label.text for label in saved] == seen["topic"]["rows"]
