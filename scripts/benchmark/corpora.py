"""Finds the corpora and lid.176: in --data, or else by way of their public sources."""

import bz2
import gzip
import hashlib
import http.client
import json
import os
import shutil
import sys
import urllib.request
from functools import cache
from pathlib import Path

from benchmark import manuals, peers, recipes
from benchmark.harness import Bench, Skipped

ADDRESSES = "addresses.csv.bz2"
LID176 = "lid.176.ftz"
LID176_URL = f"https://dl.fbaipublicfiles.com/fasttext/supervised-models/{LID176}"
NLTK_DATA_VERSION = "2022.05.27"
GCIDE = Path("/usr/share/dictd/gcide.dict.dz")

PINNED = {
    "addresses.csv.bz2": "3d721f6ed7f714b20d96a5b0dcc6468cd22252da4ea2174046689cd126e822fd",
    "gcide-test.mm.bz2": "0f7b12018ad2d9aa7f5ee6145dc530faeac09d32e9bdbc07947a7dd4c409251a",
    "gcide-train.mm.bz2": "2d2e548c1ee82ed81efff49a0c372bae4cc8bacc26757588c224bb4983e2b083",
    "gcide_wordids.txt": "a4bf08e1cde8a48f20fdb0dc95bc89c546694f2596249249ae405ddc287bf941",
    "lid-test.txt.gz": "210520086846fa751036e9f0f2188ae245aa442906d34c50a6210da2d63c976b",
    "lid-train.txt.gz": "108b2b1ef9c7fd242a69c1fab1b4c0db0d5fee7349d418b7246ec361fa50794e",
    "lid.176.ftz": "8f3472cfe8738a7b6099e8e999c3cbfae0dcd15696aac7d7738a8039db603e83",
    "manuals.jsonl": "691dc1c82b3c85304a1c59f93aadf5d6d62b720f65f1fafa5097e15d8b87e3b4",
    "manuals.txt": "8847a68fe710781ce52916f70be2a1126a2e18b8985f7d7e4a67b6e9bfb35061",
    "paragraphs.txt": "d63282d0e5da32f896cf53363e69f562edb0a83bc15bc035713bfd51a4b2b8da",
    "pos-test.tsv.gz": "068ab43ea748b5400279c91979c0cb293ed75cb136682fd3e83a1c6d3f5cb4cc",
    "pos-train.tsv.gz": "a6bbd4d509b9dea8a5f91a41ed6abeb4cbba81b7dff56e49b72d0307ee785ae9",
    "quality.txt": "709455c2530e5766466be42007aa03c1051b13362644223f31a4925061fee85d",
    "reuters-test.mm.bz2": "35d7d9cbde60e7ccef896a93a47542d5c6e3e0729a6cfcbccda14112bf5f4c19",
    "reuters-test.txt.gz": "8c2e98101bb1dca09f79451fd8d67bc313fe8203d32bac599a28c505510796bb",
    "reuters-train.mm.bz2": "53aba3d57daaae1be59dacfe3fc073c9a233d86219924a25a8cc9d0d0820fa4a",
    "reuters-train.txt.gz": "709cd073f8963d9d5a24081deaa997673e9e9bba2b3531ba233f062619513b6d",
    "reuters_wordids.txt": "2d30683b1acfc8021bed72a656d6d95f6824139b86bc43f29101a62fd1d72a56",
}
"""The SHA-256 of each file, unpacked, on which the published figures were measured."""


def unpacked(path: Path) -> bytes:
    content = path.read_bytes()
    if path.suffix == ".gz":
        return gzip.decompress(content)
    return bz2.decompress(content) if path.suffix == ".bz2" else content


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(unpacked(path)).hexdigest()


def download(url: str, sha256: str, to: Path) -> None:
    remedy = "download it yourself, and name its folder with --data"
    try:
        with urllib.request.urlopen(url, timeout=30) as response:
            content = response.read()
    except (OSError, http.client.HTTPException) as error:
        raise Skipped(f"cannot fetch {url} ({error}); {remedy}") from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise Skipped(f"what {url} gave does not have the SHA-256 {sha256}; {remedy}")
    to.write_bytes(content)


def nltk_data(bench: Bench) -> Path:
    if folder := os.environ.get("NLTK_DATA"):
        return Path(folder)
    otherwise = "set NLTK_DATA to a folder of NLTK's data, or pass the corpora with --data"
    prefix = peers.from_conda_forge(bench, "nltk_data", NLTK_DATA_VERSION, otherwise)
    return prefix / "lib/nltk_data"


def gcide() -> Path:
    if not GCIDE.exists():
        peers.from_debian("dict-gcide")
    if not GCIDE.exists():
        raise Skipped(f"it needs {GCIDE}; install dict-gcide")
    return GCIDE


def prepare(bench: Bench, to: Path) -> None:
    source, dictionary = nltk_data(bench), gcide()
    print("bench: preparing the corpora; docs/benchmarks.md has their terms", file=sys.stderr)
    shutil.rmtree(to, ignore_errors=True)
    to.mkdir()
    recipes.write_all(source, dictionary, to)


def locate(bench: Bench, name: str) -> Path:
    if bench.data and (bench.data / name).exists():
        return bench.data / name
    if name == LID176:
        return bench.prepared(name, lambda to: download(LID176_URL, PINNED[name], to))
    if name == ADDRESSES:
        raise Skipped(f"it needs {name}, which docs/benchmarks.md describes; pass it with --data")
    if name in manuals.FILES:
        return bench.prepared("manuals", manuals.write_all) / name
    return bench.prepared("corpora", lambda to: prepare(bench, to)) / name


def digests_used(bench: Bench) -> dict[str, str]:
    record = bench.work / "digests.json"
    return json.loads(record.read_text()) if record.exists() else {}


def find(bench: Bench, name: str) -> Path:
    """A work folder keeps to one version of each file, since it holds models made from it."""
    path, used = locate(bench, name), digests_used(bench)
    if used.setdefault(name, digest(path)) != digest(path):
        raise Skipped(f"{bench.work} was used with another {name}; pass a new --work")
    (bench.work / "digests.json").write_text(json.dumps(used))
    return path


def describe(bench: Bench) -> str:
    """Whether the files that this work folder has used are those of the published figures."""
    others = [f"`{name}`" for name, used in digests_used(bench).items() if used != PINNED[name]]
    return f"Not the pinned {', '.join(others)}" if others else "As pinned"
