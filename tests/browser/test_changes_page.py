"""The page of lda-diff, in headless Chromium."""

import html
import json
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

MARKUP = "</script><img/src=x>"

VISITOR = """<script>
const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
document.title = JSON.stringify({
  headings: texts('h2'), words: texts('#new span'), images: document.images.length,
});
</script>"""


def test_groups_the_changes_and_keeps_words_as_text(tmp_path):
    def output(command):
        return subprocess.check_output(command, shell=True, cwd=tmp_path, text=True, timeout=120)

    (tmp_path / "past").write_text("flour oven\nchord piano\n" * 20)
    (tmp_path / "news").write_text(f"{MARKUP} {MARKUP} coffee\n" * 20)
    output("lda-train past --tokenized --topics 2 -o a; lda-train news --update a --topics 3 -o b")
    (tmp_path / "page.html").write_text(output("lda-diff a b --top 2 --html") + VISITOR)
    dom = output(
        "chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile"
        " --dump-dom page.html 2>/dev/null"
    )
    seen = json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", dom)[0]))
    assert seen == {"headings": ["New (1)", "Same (2)"], "words": [MARKUP, "coffee"], "images": 0}
