"""The page of hmm-show, in headless Chromium."""

import html
import json
import re
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")

MARKUP = "</script><img/src=x>"

# Added to the end of the page. It points at the last step, and notes what it sees.
VISITOR = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const box = all('svg')[0].getBoundingClientRect();
all('svg')[0].dispatchEvent(new PointerEvent('pointermove', {clientX: box.right - 0.1}));
document.title = JSON.stringify({
  strokes: all('path').map(path => path.getAttribute('stroke')),
  cells: all('td').map(cell => cell.textContent),
  pointed: all('main p')[0].textContent,
  images: document.images.length,
});
</script>"""


@pytest.mark.parametrize("run", [3, 5000])
def test_draws_each_label_in_its_colour_and_keeps_names_as_text(run, tmp_path):
    def output(command):
        return subprocess.check_output(command, shell=True, cwd=tmp_path, text=True, timeout=120)

    model = {
        "labels": ["calm", MARKUP, "calm"],
        "start": [0.4, 0.3, 0.3],
        "transition": [[0.4, 0.3, 0.3]] * 3,
        "emission": {"type": "poisson", "columns": ["n"], "rates": [1, 90, 30]},
    }
    (tmp_path / "m.json").write_text(json.dumps(model))
    (tmp_path / "x.csv").write_text(
        "day,n\n" + "".join(f"late,{n}\n" * run for n in (1, 90, 30, 90))
    )
    (tmp_path / "page.html").write_text(
        output("hmm-show m.json x.csv --time-field day --html") + VISITOR
    )
    dom = output(
        "chromium --headless --no-sandbox --disable-background-networking --user-data-dir=profile"
        " --dump-dom page.html 2>/dev/null"
    )
    seen = json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", dom)[0]))
    calm, other = seen["strokes"][:2]
    assert calm != other
    assert seen["strokes"] == [calm, other, calm, other]
    assert MARKUP in seen["cells"]
    assert seen["pointed"] == f"late: state {MARKUP}, n 90"
    assert seen["images"] == 0
