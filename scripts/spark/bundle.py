"""Ships the relocatable bundle to Spark's executors, and finds a tool in it there."""

import argparse
import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pyspark import SparkFiles
from pyspark.sql import SparkSession


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bundle", required=True, type=Path, help="the relocatable bundle: a folder or a .tar.gz"
    )


def check(parser: argparse.ArgumentParser, bundle: Path, tool: str) -> None:
    if bundle.is_dir() and not (bundle / "bin" / tool).exists():
        parser.error(f"{bundle} is not a bundle: it has no bin/{tool}")
    if not bundle.is_dir() and not bundle.name.endswith((".tar.gz", ".tgz")):
        # From any other archive, Spark unpacks programs that cannot be run.
        parser.error(f"{bundle} is neither a folder nor a .tar.gz")


@contextlib.contextmanager
def session(bundle: Path, tool: str) -> Iterator[tuple[SparkSession, str]]:
    """A session whose executors have the bundle, and the name by which `find` knows it."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        SparkSession.builder.appName(tool).getOrCreate() as spark,
    ):
        if bundle.is_dir():
            bundle = Path(shutil.make_archive(f"{scratch}/latent", "gztar", bundle))
        spark.sparkContext.addPyFile(__file__)
        spark.sparkContext.addArchive(str(bundle))
        yield spark, bundle.name


def threads(spark: SparkSession) -> str:
    return str(spark.sparkContext.getConf().get("spark.task.cpus", "1"))


def find(name: str, tool: str) -> Path:
    """A tarball may have a folder around bin/."""
    for path in Path(SparkFiles.get(name)).glob(f"**/bin/{tool}"):
        return path
    raise FileNotFoundError(f"{name} is not a bundle: it has no bin/{tool}")
