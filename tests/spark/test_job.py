"""The jobs of scripts/spark on real Spark, with two executor processes on loopback."""

import csv
import importlib.util
import json
import os
import random
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.skipif(
    not (importlib.util.find_spec("pyspark") and shutil.which("java")),
    reason="PySpark or Java is not installed",
)

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
HEALTH = EXAMPLES / "health.json"
LOOPBACK = "127.0.0.1"
SETTINGS = {
    "spark.master": "local-cluster[2,1,1024]",
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.ui.enabled": "false",
    "spark.cores.max": "2",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.task.maxFailures": "1",
    "spark.eventLog.enabled": "true",
    "spark.eventLog.compress": "false",
    "spark.eventLog.rolling.enabled": "false",
}


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.check_output(command, input=stdin, text=True)


@pytest.fixture(autouse=True)
def bundle(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    build = Path(shutil.which("ft-predict") or "").parents[1]
    run("cmake", "--install", build, "--component", "bundle", "--prefix", "latent")


def submit(flags: str, *command: str | Path) -> subprocess.CompletedProcess[str]:
    return submit_script("job.py", f"--output out --output-format json {flags}", *command)


def submit_script(name: str, flags: str, *command: str | Path) -> subprocess.CompletedProcess[str]:
    Path("events").mkdir(exist_ok=True)
    settings = SETTINGS | {"spark.eventLog.dir": str(Path("events").resolve())}
    python = Path(sys.executable)
    environment = os.environ | {
        "PATH": f"{python.parent}:{os.defpath}",  # The tools can come only from the bundle.
        "JAVA_HOME": str(Path(shutil.which("java") or "").resolve().parents[1]),
        "PYSPARK_PYTHON": str(python),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LOCAL_HOSTNAME": LOOPBACK,
    }
    return subprocess.run(
        [python.with_name("spark-submit")]
        + [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]
        + [ROOT / "scripts/spark" / name, *flags.split(), *command],
        env=environment,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=600,
    )


def json_lines(pattern: str) -> list[dict[str, object]]:
    return [json.loads(line) for file in Path().glob(pattern) for line in file.open()]


def answers(flags: str, *command: str | Path, key: str = "id") -> dict[object, object]:
    result = submit(flags, *command)
    assert result.returncode == 0, result.stdout
    tasks = [event for event in json_lines("events/app*") if "Task End Reason" in event]
    assert len({task["Task Info"]["Executor ID"] for task in tasks}) == 2  # type: ignore[index]
    rows = json_lines("out/part-*")
    assert len({row[key] for row in rows}) == len(rows)
    return {row[key]: row["answer"] for row in rows}


def locally(texts: list[str], *command: str | Path) -> list[str]:
    lines = "".join(text.replace("\r", " ").replace("\n", " ") + "\n" for text in texts)
    return run(*command, stdin=lines).splitlines()


def random_texts(words: list[str], count: int) -> list[str]:
    """Some are empty, and many hold line breaks."""
    draw = random.Random(1)
    return [
        draw.choice([" ", " ", "\n", "\r\n"]).join(draw.choices(words, k=draw.randrange(30)))
        for _ in range(count)
    ]


def test_ft_predict_on_json_with_long_keys() -> None:
    examples = EXAMPLES / "languages.txt"
    run("ft-train", "-input", examples, "-output", "m", "-dim", "8", "-epoch", "50", "-lr", "1")
    texts = random_texts(examples.read_text().split(), 20_000)
    keys = range(624430012345678901, 624430012345678901 + len(texts))
    with open("in.json", "w") as file:
        for key, text in zip(keys, texts, strict=True):
            print(json.dumps({"id": key, "text": text or None}), file=file)
    command = "ft-predict", "m.bin", "-k", "2", "--prob"
    found = answers("--bundle latent --input in.json --input-format json --partitions 5", *command)
    assert found == dict(zip(keys, locally(texts, *command), strict=True))


@pytest.fixture
def served():
    """The URL of the current folder."""
    with ThreadingHTTPServer((LOOPBACK, 0), SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{LOOPBACK}:{server.server_port}"
        server.shutdown()


def test_lda_infer_on_csv_with_a_tarball_and_a_model_from_urls(served) -> None:
    corpus = EXAMPLES / "hobbies.mm", "--vocab", EXAMPLES / "hobbies_wordids.txt"
    run("lda-train", *corpus, "--topics", "5", "-o", "m.lda")
    run("tar", "czf", "latent.tar.gz", "latent")
    texts = random_texts([*(EXAMPLES / "hobbies.txt").read_text().split(), '"'], 2000)
    keys = [f"{number:05}" for number in range(len(texts))]
    with open("in.csv", "w", newline="") as file:
        csv.writer(file).writerows([("name", "body"), *zip(keys, texts, strict=True)])
    flags = "--input in.csv --input-format csv --key name --column body --partitions 4"
    model = f"{served}/m.lda?download=true"
    found = answers(f"--bundle {served}/latent.tar.gz {flags}", "lda-infer", model, key="name")
    expected = [line.partition("\t")[2] for line in locally(texts, "lda-infer", "m.lda")]
    assert found == dict(zip(keys, expected, strict=True))


def test_hmm_viterbi_on_a_folder_of_sequences() -> None:
    texts = [*random_texts(["normal", "cold", "dizzy"], 40), "", "normal cold\ndizzy " * 100_000]
    files = [Path(f"in/{number:02}").resolve() for number in range(len(texts))]
    Path("in").mkdir()
    for file, text in zip(files, texts, strict=True):
        file.write_text(text)
    flags = "--bundle latent --input in --input-format files --partitions 4"
    found = answers(flags, "hmm-viterbi", HEALTH, key="path")
    expected = run("hmm-viterbi", HEALTH, "in").splitlines()
    assert found == {f"file:{file}": path for file, path in zip(files, expected, strict=True)}


def test_parquet_and_several_key_columns() -> None:
    Path("in.json").write_text('{"id": " a", "text": "normal cold", "next": ["dizzy"]}\n')
    first = "--input in.json --input-format json --key id,next --output mid --output-format parquet"
    second = "--input mid --key id,answer --column next --output-format csv --answer later"
    for flags in first, second:
        result = submit(f"--bundle latent {flags}", "hmm-viterbi", HEALTH)
        assert result.returncode == 0, result.stdout
    rows = [row for file in Path().glob("out/part-*") for row in csv.DictReader(file.open())]
    assert rows == [{"id": " a", "answer": "healthy healthy", "later": "fever"}]


def test_a_failing_tool_fails_the_job_with_its_message() -> None:
    Path("in.json").write_text('{"id": "a", "text": ["cold"]}\n{"id": "b", "text": ["sneezy"]}\n')
    result = submit("--bundle latent --input in.json --input-format json", "hmm-viterbi", HEALTH)
    assert result.returncode != 0
    assert "unknown symbol 'sneezy'" in result.stdout
    assert "(key ('b',))" in result.stdout
    assert not [*Path().glob("out/part-*"), *Path().glob("out/_SUCCESS")]


def test_the_filter_s_tasks_make_the_tree_of_one_run() -> None:
    run("ft-train", "-input", EXAMPLES / "languages.txt", "-output", "m", "-thread", "1")
    posts = list(map(json.loads, (EXAMPLES / "posts.jsonl").read_text().splitlines()))
    Path("crawl").mkdir()
    for count in range(1, 6):
        pq.write_table(pa.Table.from_pylist(posts[:count]), f"crawl/{count}.parquet")
    rules = "crawl --model language=m.bin --keep language=en"
    result = submit_script("filter.py", f"--bundle latent --tasks 3 -- {rules} -o a --stats a.json")
    assert result.returncode == 0, result.stdout
    run("ft-filter", *rules.split(), "-o", "b", "--stats", "b.json")
    run("diff", "-r", "a", "b")
    spread, single = (json.loads(Path(name).read_text()) for name in ("a.json", "b.json"))
    assert all(spread[key] == single[key] for key in ("shards", "records", "labels", "scores"))

    result = submit_script("filter.py", f"--bundle latent --tasks 2 -- {rules},xx -o a")
    assert result.returncode != 0 and "the model has no label 'xx'" in result.stdout
