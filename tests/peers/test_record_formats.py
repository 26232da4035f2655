"""Parquet and WET, written and read back by pyarrow, DuckDB and warcio.

Set LATENT_PARQUET_SAMPLES to a folder of files from apache/parquet-testing to try those too.
"""

import datetime
import decimal
import gzip
import io
import json
import os
import random
import shlex
import subprocess
import uuid
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from warcio.warcwriter import WARCWriter

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
LABELLED = [
    line.removeprefix("__label__").split(" ", 1)
    for line in (EXAMPLES / "languages.txt").read_text().splitlines()
]
FILTER = "ft-filter --model lang=m.bin"
SAMPLES = os.environ.get("LATENT_PARQUET_SAMPLES")


def run(command):
    return subprocess.run(["bash", "-eo", "pipefail", "-c", command], capture_output=True)


def output(command):
    result = run(command)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout.decode()


def refusal(command):
    result = run(command)
    assert result.returncode in (1, 2) and result.stderr.count(b"\n") == 1, result
    return result.stderr.decode()


def json_lines(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    stem = tmp_path_factory.mktemp("model") / "m"
    flags = "-thread 1 -minn 2 -maxn 4 -dim 16 -bucket 9000 -lr 1 -epoch 70"
    output(f"ft-train -input {EXAMPLES}/languages.txt -output {stem} {flags}")
    return stem.with_suffix(".bin")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    Path("m.bin").symlink_to(model)


def documents(count, lines=3):
    rng = random.Random(count)
    texts = ["\n".join(text for _, text in rng.choices(LABELLED, k=lines)) for _ in range(count)]
    return [{"id": n, "text": text if n % 11 else None} for n, text in enumerate(texts)]


def save_json(records, path="in.jsonl"):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def every_type(count):
    rng = random.Random(1)

    def column(make, type=None):
        return pa.array([None if rng.random() < 0.2 else make(n) for n in range(count)], type)

    day = datetime.datetime(2024, 1, 1)
    others = {
        "flag": column(lambda n: n % 3 == 0),
        "small": column(lambda n: n % 256, pa.uint8()),
        "half": column(lambda n: np.float16(n % 99), pa.float16()),
        "when": column(lambda n: day + datetime.timedelta(n), pa.timestamp("us", "Asia/Tokyo")),
        "price": column(lambda n: decimal.Decimal(n) / 100, pa.decimal128(20, 2)),
        "key": column(lambda n: uuid.UUID(int=n).bytes, pa.binary(16)).cast(pa.uuid()),
        "large": column(lambda n: "é" * (n % 5), pa.large_string()),
        "nothing": pa.nulls(count),
        "vector": pa.array([[n, 0.5, -n] for n in range(count)], pa.list_(pa.float32(), 3)),
        "ragged": column(lambda n: [[n, None], [], None, list(range(n % 400))][: n % 5]),
        "map": column(lambda n: [("k", {"deep": [str(n)]})][: n % 2], MAP),
        "meta": column(lambda n: {"url": str(n) if n % 2 else None, "tags": ["a"] * (n % 3)}),
    }
    table = pa.Table.from_pylist(documents(count))
    for name, values in others.items():
        table = table.append_column(name, values)
    return table.replace_schema_metadata({"origin": "a test"})


MAP = pa.map_(pa.string(), pa.struct({"deep": pa.list_(pa.string())}))


def assert_passed_on(source, *outputs):
    """Together the outputs have just the source's rows, in pyarrow's eyes and in DuckDB's."""
    table = pq.read_table(source)
    parts = [pq.read_table(path).select(range(table.num_columns)) for path in outputs]
    assert all(part.schema.equals(table.schema) for part in parts)
    rows = [repr(row) for part in parts for row in part.to_pylist()]
    assert sorted(rows) == sorted(map(repr, table.to_pylist()))

    def query(path):
        names = ", ".join(f'"{name}"::varchar' for name in table.column_names)
        return duckdb.sql(f"select {names} from read_parquet('{path}')").fetchall()

    assert sorted(map(repr, query(source))) == sorted(
        repr(row) for path in outputs for row in query(path)
    )


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "snappy", "row_group_size": 7},
        {"compression": "zstd", "data_page_size": 300, "data_page_version": "2.0"},
        {"compression": "none", "use_dictionary": False, "store_schema": False},
        {"compression": "gzip", "use_deprecated_int96_timestamps": True},
    ],
    ids=lambda options: options["compression"],
)
def test_columns_of_any_type_pass_through(options):
    pq.write_table(every_type(300), "in.parquet", **options)
    output(f"{FILTER} in.parquet --keep lang=de,fr -o kept.parquet --rejects gone.parquet")
    assert_passed_on("in.parquet", "kept.parquet", "gone.parquet")
    source, kept = (pq.ParquetFile(name) for name in ("in.parquet", "kept.parquet"))
    assert all(source.schema.column(i).equals(kept.schema.column(i)) for i in range(16))
    assert kept.schema_arrow.metadata == source.schema_arrow.metadata
    last = kept.metadata.row_group(0).column(kept.metadata.num_columns - 1)
    assert last.compression == source.metadata.row_group(0).column(0).compression
    assert last.statistics.max == max(kept.read()["lang_score"].to_pylist())


@pytest.mark.parametrize("group", [100, 10**6], ids=["small groups", "one large group"])
@pytest.mark.parametrize(
    "rules",
    [
        "--keep lang=de,en --list lang=0.05 --score lang:de",
        "--lines lang --drop lang --keep lang=de --under new",
    ],
)
def test_parquet_gets_the_fields_that_json_gets(group, rules):
    records = [record | {"list": [1] * (record["id"] % 7)} for record in documents(20_000)]
    pq.write_table(pa.Table.from_pylist(records), "in.parquet", row_group_size=group)
    save_json(records)
    for suffix in "parquet", "jsonl":
        output(f"{FILTER} in.{suffix} {rules} -o kept.{suffix} --rejects gone.{suffix}")
    for name in "kept", "gone":
        expected = json_lines(Path(f"{name}.jsonl").read_text())
        assert (
            pq.read_table(f"{name}.parquet", page_checksum_verification=True).to_pylist()
            == expected
        )
        assert duckdb.sql(f"from '{name}.parquet'").to_arrow_table().to_pylist() == expected
    output(f"cat in.parquet | {FILTER} {rules} -j 5 | cmp - kept.parquet")


def test_fields_go_into_a_struct_that_may_be_null():
    table = every_type(60).append_column("last", pa.array(range(60)))
    pq.write_table(table, "in.parquet")
    output(f"{FILTER} in.parquet --under meta -o out.parquet")
    plain = pq.read_table(io.BytesIO(run(f"{FILTER} in.parquet").stdout)).to_pylist()
    for row in plain:
        added = {name: row.pop(name) for name in ("lang", "lang_score")}
        row["meta"] = (row["meta"] or {"url": None, "tags": None}) | added
    assert pq.read_table("out.parquet").to_pylist() == plain
    assert pq.read_schema("out.parquet").field("when").type.tz == "Asia/Tokyo"
    assert "is not a struct" in refusal(f"{FILTER} in.parquet --under ragged")


def test_categories_never_come_out_in_another_order():
    grades = pa.DictionaryArray.from_arrays([1, 0], ["low", "high"], ordered=True)
    pq.write_table(pa.table({"text": ["Der Zug"] * 2, "grade": grades}), "in.parquet")
    output(f"{FILTER} in.parquet -o out.parquet")
    written = pq.read_table("out.parquet")["grade"]
    assert (written.to_pylist(), written.type.ordered) == (["high", "low"], False)


def test_spark_s_own_schema_cannot_hide_the_new_columns():
    key = b"org.apache.spark.sql.parquet.row.metadata"
    with pq.ParquetWriter(
        "in.parquet", pa.schema({"text": pa.string()}), store_schema=False
    ) as file:
        file.add_key_value_metadata({key: "{}", "other": "stays"})
    output(f"{FILTER} in.parquet -o out.parquet")
    assert pq.read_metadata("out.parquet").metadata == {b"other": b"stays"}
    assert duckdb.sql("from 'out.parquet'").columns == ["text", "lang", "lang_score"]


def test_a_split_of_parquet_has_few_row_groups():
    Path("crawl").mkdir()
    pq.write_table(every_type(500), "crawl/a.parquet", row_group_size=5)
    output(f"{FILTER} crawl -o kept --split-by lang")
    parts = list(Path("kept").glob("*/a.parquet"))
    assert [pq.read_metadata(part).num_row_groups for part in parts] == [1] * 5
    assert_passed_on("crawl/a.parquet", *parts)


@pytest.mark.skipif(not SAMPLES, reason="LATENT_PARQUET_SAMPLES is not set")
@pytest.mark.parametrize("path", sorted(Path(SAMPLES or "none").glob("*.parquet")), ids=str)
def test_the_format_s_own_samples_pass_through(path):
    """A row whose field is not text is skipped, and so goes to the rejects."""
    schema = pq.read_schema(path)
    texts = [field.name for field in schema if field.type in (pa.string(), pa.binary())]
    flags = f"--field {shlex.quote((texts or schema.names)[0])} --on-error skip --max-skipped 1 -q"
    output(f"{FILTER} {path} {flags} --keep lang=en -o kept.parquet --rejects gone.parquet")
    assert_passed_on(path, "kept.parquet", "gone.parquet")


def test_every_tool_reads_parquet_as_it_reads_json():
    records = [
        {"id": 2**63 + n, "m": {"text": text}, "tags": [label], "n": n % 3, "steps": [n % 2, 1]}
        for n, (label, text) in enumerate(LABELLED)
    ]
    table = pa.Table.from_pylist(
        records, pa.Table.from_pylist([records[0] | {"id": np.uint64(0)}]).schema
    )
    for folder in "json", "parquet":
        Path(folder).mkdir()
    for part in 0, 1:
        save_json(records[24 * part :][:24], f"json/{part}.jsonl")
        pq.write_table(table[24 * part :][:24], f"parquet/{part}.parquet", row_group_size=5)
    text = "--field m.text"
    for command in (
        f"ft-predict m.bin $1 {text} --id-field id -k 2",
        f"for n in 0 1 2 3 4; do ft-predict m.bin $1 {text} --id-field n --shard $n/5; done",
        f"ft-eval m.bin $1 {text} --label-field tags",
        f"ft-train -input $1 {text} --label-field n -thread 1 -output t; cksum <t.bin",
        f"ft-vectors m.bin $1 {text} --sentences",
        f"lda-corpus $1 {text} --min-df 1 -o c; cat c*; lda-train c.mm --topics 2 -o t.lda; "
        f"for n in 0 1 2; do lda-infer t.lda $1 {text} --shard $n/3; done",
        "hmm-chunk $1 --field steps --id-field id | hmm-chunk --unchunk --names",
    ):
        assert output(f"set parquet; {command}") == output(f"set json; {command}") != ""
    assert output(f"ft-predict m.bin json parquet {text} --id-field id | wc -l") == "96\n"
    output(f"ft-predict m.bin parquet {text} -k 2 -o out.parquet")
    expected = json_lines(output(f"ft-predict m.bin json {text} -k 2"))
    assert pq.read_table("out.parquet").to_pylist() == expected


def test_a_wrong_or_damaged_parquet_file_is_refused():
    pq.write_table(every_type(99), "in.parquet", write_page_checksum=True, compression="none")
    pq.write_table(pa.table({"text": [b"sound", b"\xff"]}), "bytes.parquet")
    whole = Path("in.parquet").read_bytes()
    Path("cut.parquet").write_bytes(whole[:-100])
    Path("flipped.parquet").write_bytes(whole.replace(b"station", b"stadion", 1))
    Path("empty.parquet").touch()
    for arguments, cause in {
        "cut.parquet": "cut.parquet: damaged or truncated Parquet",
        "flipped.parquet": "checksum",
        "empty.parquet": "empty, not a Parquet file",
        "bytes.parquet": "row 2: the column 'text' is not valid UTF-8",
        "in.parquet --field body": "has no column 'body', only 'id', 'text'",
        "in.parquet --field id": "row 1: the field 'id' is not a string",
        "in.parquet --model flag=m.bin": "already has a column 'flag'",
        "in.parquet -o out.jsonl": "this output is Parquet",
    }.items():
        assert cause in refusal(f"{FILTER} {arguments}")
    assert "--field" in refusal("ft-predict m.bin in.parquet")
    assert "cannot share" in refusal("ft-predict m.bin in.parquet bytes.parquet --field text")


def test_parquet_with_random_damage_never_crashes():
    pq.write_table(every_type(40), "in.parquet", row_group_size=20, compression="none")
    whole, rng = Path("in.parquet").read_bytes(), random.Random(1)
    Path("crawl").mkdir()
    for n in range(400):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.randrange(256)
        Path(f"crawl/{n}.parquet").write_bytes(damaged)
    for n in range(400):  # A run fails if most shards are damaged.
        Path(f"crawl/sound{n}.jsonl").touch()
    output(f"{FILTER} crawl -o kept --under meta --on-error skip --stats stats.json -q")
    assert 20 < json.loads(Path("stats.json").read_text())["shards"]["damaged"] < 380


def test_memory_follows_neither_the_file_nor_a_large_row_group():
    def peak_megabytes(rows):
        noise = pa.py_buffer(np.random.default_rng(1).bytes(2000 * rows))
        filler = pa.FixedSizeBinaryArray.from_buffers(pa.binary(2000), rows, [None, noise])
        pq.write_table(pa.table({"text": ["Der Zug"] * rows, "filler": filler}), "in.parquet")
        output(f"command time -f %M -o peak {FILTER} in.parquet -j 1 >/dev/null")
        return int(Path("peak").read_text()) / 1000

    assert peak_megabytes(120_000) < peak_megabytes(20_000) + 50


PAGES = [text for _, text in LABELLED] + ["", 'a\r\n\r\nWARC/1.0\r\nContent-Length: 1\r\n\r\n"\\\0']


def write_wet(path, pages=PAGES, kind="conversion"):
    with open(path, "wb") as file:
        writer = WARCWriter(file, gzip=path.endswith(".gz"))
        writer.write_record(writer.create_warcinfo_record(path, {"format": "WET"}))
        for n, page in enumerate(pages):
            headers = {"WARC-Record-ID": f"<urn:{n}>", "WARC-Date": "2024-05-01T00:00:00Z"}
            body = io.BytesIO(page.encode(errors="surrogateescape"))
            url = f"http://example.org/{n}"
            writer.write_record(
                writer.create_warc_record(url, kind, body, warc_headers_dict=headers)
            )


def test_wet_is_written_as_json_lines():
    Path("crawl").mkdir()
    write_wet("crawl/a.warc.wet.gz")
    date = "2024-05-01T00:00:00Z"
    save_json(
        {"url": f"http://example.org/{n}", "id": f"<urn:{n}>", "date": date, "text": page}
        for n, page in enumerate(PAGES)
    )
    output(f"{FILTER} crawl -o kept")
    kept = json_lines(gzip.decompress(Path("kept/a.jsonl.gz").read_bytes()).decode())
    assert kept == json_lines(output(f"{FILTER} in.jsonl"))
    for command in (
        "for n in 0 1 2 3; do ft-predict m.bin $1 --field text --id-field url --shard $n/4; done",
        "lda-corpus $1 --field text --min-df 1 -o c; cat c*.*",
    ):
        assert output(f"set crawl; {command}") == output(f"set in.jsonl; {command}")


def test_a_wrong_or_damaged_wet_file_is_refused():
    write_wet("in.wet")
    write_wet("bytes.wet", ["sound", "\udcff"])
    write_wet("other.warc", kind="metadata")
    whole = Path("in.wet").read_bytes()
    Path("cut.wet").write_bytes(whole[:-9])
    Path("longer.wet").write_bytes(whole.replace(b"station", b"central station", 1))
    assert "record 50: truncated" in refusal(f"{FILTER} cut.wet")
    assert "record 2: none starts where" in refusal(f"{FILTER} longer.wet")
    assert "record 2: not valid UTF-8" in refusal(f"{FILTER} bytes.wet")
    assert "WET files" in refusal(f"{FILTER} other.warc")
    assert "--field text" in refusal("ft-predict m.bin in.wet")


def test_python_reads_all_the_frames_of_a_zstd_shard():
    save_json(documents(20_000))
    output(f"{FILTER} in.jsonl -o out.jsonl.zst")
    with zstandard.open("out.jsonl.zst", "rt") as lines:
        assert "".join(lines) == output(f"{FILTER} in.jsonl")


def test_the_stats_agree_with_the_outputs():
    Path("crawl").mkdir()
    for n in range(3):
        save_json(documents(900 + n), f"crawl/{n}.jsonl")
    rules = "--keep lang=de,en --min lang:de=0.3 --score lang:de"
    output(f"{FILTER} crawl {rules} -o kept --rejects gone --shard 0/2")
    output(f"{FILTER} crawl {rules} -o kept --rejects gone --stats stats.json")
    stats = json.loads(Path("stats.json").read_text())
    kept, gone = (json_lines(output(f"cat {folder}/*")) for folder in ("kept", "gone"))
    assert stats["records"] == {
        "read": 2703,
        "written": len(kept),
        "kept": len(kept),
        "rejected": len(gone),
        "skipped": 0,
    }
    assert stats["bytes"] == {
        "read": int(output("cat crawl/* | wc -c")),
        "kept": int(output("cat kept/* | wc -c")),
        "text": sum(len((record["text"] or "").encode()) for record in kept + gone),
        "kept_text": sum(len(record["text"].encode()) for record in kept),
    }
    reasons = [record["reason"] for record in gone]
    assert stats["reasons"] == {reason: reasons.count(reason) for reason in reasons}
    assert len(stats["reasons"]) == 3
    for label, counts in stats["labels"]["lang"].items():
        assert counts["records"] == sum(record["lang"] == label for record in kept + gone)
        assert counts["kept"] == sum(record["lang"] == label for record in kept)
    for name, field in ("lang", "lang_score"), ("lang:de", "lang_de_score"):
        scores = np.sort([record[field] for record in kept + gone if record["lang"]])
        edges = [*(np.arange(100) / 100), 2]
        assert stats["scores"][name]["histogram"] == np.histogram(scores, edges)[0].tolist()
        for share, value in stats["scores"][name]["quantiles"].items():
            exact = scores[min(round(float(share) * 100) * len(scores) // 100, len(scores) - 1)]
            assert 0 <= exact - value <= 1e-6 + min(exact, abs(1 - exact)) / 99
