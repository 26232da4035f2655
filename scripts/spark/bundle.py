"""Ships the relocatable bundle to Spark's executors, and finds a tool in it there."""

import argparse
import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pyspark import SparkFiles
from pyspark.sql import SparkSession


def declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bundle", required=True, help="the bundle: a folder, or the path or URL of a .tar.gz"
    )


def shipped_name(location: str) -> str:
    """The name that Spark gives a file, which it takes from a path or a URL."""
    url = urlsplit(location)
    return Path(unquote(url.path) if url.scheme else location).name


def check(parser: argparse.ArgumentParser, bundle: str, tool: str) -> None:
    is_folder = Path(bundle).is_dir()
    if is_folder and not Path(bundle, "bin", tool).exists():
        parser.error(f"{bundle} is not a bundle: it has no bin/{tool}")
    if not is_folder and not shipped_name(bundle).endswith((".tar.gz", ".tgz")):
        # From any other archive, Spark unpacks programs that cannot be run.
        parser.error(f"{bundle} is neither a folder nor a .tar.gz")


@contextlib.contextmanager
def session(bundle: str, tool: str) -> Iterator[tuple[SparkSession, str]]:
    """A session whose executors have the bundle, and the name by which `find` knows it."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        SparkSession.builder.appName(tool).getOrCreate() as spark,
    ):
        if Path(bundle).is_dir():
            bundle = shutil.make_archive(f"{scratch}/latent", "gztar", bundle)
        spark.sparkContext.addPyFile(__file__)
        spark.sparkContext.addArchive(bundle)
        yield spark, shipped_name(bundle)


def threads(spark: SparkSession) -> str:
    return str(spark.sparkContext.getConf().get("spark.task.cpus", "1"))


def find(name: str, tool: str) -> Path:
    """A tarball may have a folder around bin/."""
    for path in Path(SparkFiles.get(name)).glob(f"**/bin/{tool}"):
        return path
    raise FileNotFoundError(f"{name} is not a bundle: it has no bin/{tool}")
