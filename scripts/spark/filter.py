"""Runs ft-filter on Spark's executors, over folders and models that all of them have mounted.

spark-submit scripts/spark/filter.py --bundle latent --tasks 64 -- crawl -o kept \\
    --model language=lid.176.ftz --keep language=de
"""

import argparse
import os
import subprocess
import sys

import bundle

TOOL = "ft-filter"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    bundle.declare(parser)
    parser.add_argument("--tasks", required=True, type=int, help="how many parts to make")
    parser.add_argument("arguments", nargs="+", help=f"those of {TOOL}, after --")
    job = parser.parse_args()
    bundle.check(parser, job.bundle, TOOL)
    if job.tasks < 1:
        parser.error("--tasks must be at least 1")
    if any(
        word.lstrip("-").partition("=")[0] == "shard" for word in job.arguments if word[:1] == "-"
    ):
        parser.error("--shard cannot be used: each task has its own")

    with bundle.session(job.bundle, TOOL) as (spark, name):
        folder, threads = os.getcwd(), bundle.threads(spark)

        def run(part: str) -> str:
            tool = str(bundle.find(name, TOOL))
            command = [tool, "-j", threads, "--shard", part, *job.arguments]
            result = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE)
            message = result.stderr.decode(errors="replace")
            if result.returncode != 0:
                raise RuntimeError(message or f"{TOOL} ended with status {result.returncode}")
            return message

        parts = [f"{index}/{job.tasks}" for index in range(job.tasks)]
        spark.sparkContext.parallelize(parts, job.tasks).map(run).count()
        # A run of the whole finds every shard finished, and gives the totals and warnings of all.
        sys.stderr.writelines(spark.sparkContext.parallelize(["0/1"], 1).map(run).collect())


if __name__ == "__main__":
    main()
