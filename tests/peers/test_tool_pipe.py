"""The part of the Spark job that talks to a tool, tested without Spark."""

import itertools
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest
from spark.tool_pipe import Record, ToolError, answers, check_flags

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
HEALTH = str(EXAMPLES / "health.json")


def tool(name: str) -> Path:
    return Path(shutil.which(name) or name)


def decode(records: list[Record]) -> list[tuple[int, str]]:
    return list(answers(tool("hmm-viterbi"), [HEALTH], enumerate(records)))


def test_every_kind_of_record_gets_one_answer() -> None:
    path = "healthy healthy fever"
    records: list[Record] = ["normal\r\ncold\ndizzy", "", None, ["normal", "cold", "dizzy"]]
    assert decode(records) == [(0, path), (1, ""), (2, ""), (3, path)]
    assert decode([]) == []
    with pytest.raises(ToolError, match="unknown symbol '>cold'"):  # It is not FASTA.
        decode([">cold"])


@pytest.mark.parametrize(
    "records",
    [
        ["cold", "dizzy", "normal"] * 30,  # Like one sequence in a column.
        ["normal dizzy", *["cold cold"] * 30],  # Like a header.
        ["normal cold cold", "dizzy cold cold"],  # Like a column of ids.
        ["cold", "normal,cold", "dizzy,dizzy"],
    ],
)
def test_a_record_is_decoded_alike_in_any_partition(records: list[Record]) -> None:
    alone = {record: decode([record])[0][1] for record in set(records)}
    assert decode(records) == [(key, alone[record]) for key, record in enumerate(records)]


def test_any_text_is_labelled(tmp_path: Path) -> None:
    train = ["ft-train", "-input", "languages.txt", "-output", str(tmp_path / "m")]
    subprocess.run(train, cwd=EXAMPLES, check=True)
    texts = [f"{start} the children" for start in ('{"a": 1}', "<?xml", "\0", "\udc00")]
    found = answers(tool("ft-predict"), [str(tmp_path / "m.bin")], enumerate(texts))
    assert [label for _, label in found] == ["__label__en"] * len(texts)


@pytest.mark.parametrize("first", ["BZh91AY&SY", '{"a": 1}', "%%MatrixMarket", "PK\3\4"])
def test_the_first_record_is_not_taken_for_a_kind_of_file(first: str, tmp_path: Path) -> None:
    model = str(tmp_path / "model")
    train = ["lda-train", "hobbies.mm", "--vocab", "hobbies_wordids.txt", "--topics", "2"]
    subprocess.run([*train, "-q", "-o", model], cwd=EXAMPLES, check=True)
    found = answers(tool("lda-infer"), [model], [("a", first), ("b", "telescope")])
    assert [(key, answer.split("\t")[0]) for key, answer in found] == [("a", "0"), ("b", "1")]


def test_an_endless_input_streams_and_can_be_left() -> None:
    endless = enumerate(itertools.repeat("dizzy " * 100))
    found = answers(tool("hmm-viterbi"), [HEALTH], endless)
    assert next(itertools.islice(found, 20_000, None)) == (20_000, " ".join(["fever"] * 100))
    found.close()


def test_a_failure_has_the_tools_message_and_the_key() -> None:
    records: list[Record] = ["cold"] * 100_000
    records[777] = "cold sneezy"
    with pytest.raises(ToolError, match=r"unknown symbol 'sneezy'.*\(key 777\)"):
        decode(records)
    with pytest.raises(ToolError, match="missing.json: cannot open"):
        list(answers(tool("hmm-viterbi"), ["missing.json"], enumerate(records)))


def test_a_failure_of_the_input_is_not_taken_for_its_end() -> None:
    def broken() -> Iterator[tuple[int, Record]]:
        yield 0, "cold"
        raise OSError("lost")

    with pytest.raises(OSError, match="lost"):
        list(answers(tool("hmm-viterbi"), [HEALTH], broken()))


def test_answers_that_do_not_match_the_records_are_refused() -> None:
    check_flags(["-k", "2", "--prob", "--labels", "keep"])
    with pytest.raises(ValueError, match="one answer for each record"):
        check_flags(["-keep=en"])
    elsewhere = [HEALTH, str(EXAMPLES / "symptoms.txt")]
    with pytest.raises(ToolError, match="more answers"):
        list(answers(tool("hmm-viterbi"), elsewhere, []))
    with pytest.raises(ToolError, match="no answer"):
        list(answers(tool("hmm-viterbi"), [HEALTH, "-o", "/dev/null"], enumerate(["cold"])))
