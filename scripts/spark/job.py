"""Runs ft-predict, lda-infer or hmm-viterbi over a dataset, and writes each key with its answer.

spark-submit scripts/spark/job.py --bundle latent --input posts.parquet --key id --column text \\
    --output labels.parquet ft-predict lid.176.ftz --prob
"""

import argparse
from collections.abc import Iterable, Iterator

import bundle
import tool_pipe
from pyspark import SparkFiles
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql.types import StructType

# Left to itself, Spark reads a damaged record as nulls, and cuts and trims the fields of CSV.
FORMATS: dict[str, dict[str, str]] = {
    "parquet": {},
    "orc": {},
    "json": {"mode": "FAILFAST"},
    "csv": {
        "mode": "FAILFAST",
        "header": "true",
        "multiLine": "true",
        "escape": '"',
        "ignoreLeadingWhiteSpace": "false",
        "ignoreTrailingWhiteSpace": "false",
    },
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    bundle.declare(parser)
    add("--input", required=True, help="any path that Spark can read")
    add("--input-format", choices=[*FORMATS, "files"], default="parquet")
    add("--key", default="id", help="the columns to keep, with commas between them (id)")
    add("--column", default="text", help="the column of text, or of arrays of symbols (text)")
    add("--answer", default="answer", help="the name of the new column (answer)")
    add("--partitions", type=int, help="spread the records over this many tasks first")
    add("--output", required=True, help="a folder that does not exist yet")
    add("--output-format", choices=FORMATS, default="parquet")
    add("tool", choices=tool_pipe.TOOLS)
    add("model", help="a local file, or one that Spark can fetch")
    add("flags", nargs=argparse.REMAINDER, help="passed on to the tool")
    job = parser.parse_args()
    bundle.check(parser, job.bundle, job.tool)
    try:
        tool_pipe.check_flags(job.flags)
    except ValueError as error:
        parser.error(str(error))
    return job


def read_records(spark: SparkSession, job: argparse.Namespace) -> DataFrame:
    """The key's columns, and then the record's."""
    if job.input_format == "files":
        files = spark.sparkContext.wholeTextFiles(job.input)
        records = spark.createDataFrame(files, "path string, text string")
    else:
        table = spark.read.options(**FORMATS[job.input_format]).load(job.input, job.input_format)
        records = table.select(*job.key.split(","), job.column)
        kind = records.dtypes[-1][1]
        if not kind.startswith(("string", "array")):
            raise SystemExit(f"--column {job.column} holds {kind}, not text or arrays of symbols")
    return records.repartition(job.partitions) if job.partitions else records


def answer_all(
    spark: SparkSession, records: DataFrame, job: argparse.Namespace, shipped: str
) -> DataFrame:
    """Ships the files, and runs the tool once for each partition."""
    context = spark.sparkContext
    context.addPyFile(tool_pipe.__file__)
    context.addFile(job.model)
    threads = bundle.threads(spark)

    def answer_partition(rows: Iterable[Row]) -> Iterator[tuple[object, ...]]:
        tool = bundle.find(shipped, job.tool)
        arguments = [SparkFiles.get(bundle.shipped_name(job.model)), "-j", threads, *job.flags]
        for key, answer in tool_pipe.answers(tool, arguments, ((r[:-1], r[-1]) for r in rows)):
            yield *key, answer

    schema = StructType(records.schema.fields[:-1]).add(job.answer, "string")
    return spark.createDataFrame(records.rdd.mapPartitions(answer_partition), schema)


def main() -> None:
    job = parse_arguments()
    with bundle.session(job.bundle, job.tool) as (spark, shipped):
        answers = answer_all(spark, read_records(spark, job), job, shipped)
        answers.write.options(**FORMATS[job.output_format]).save(job.output, job.output_format)


if __name__ == "__main__":
    main()
