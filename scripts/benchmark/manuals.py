"""Makes the `manuals` corpus from Debian's packages of LibreOffice's help and of its own handbook.

A page is a document, and its locale is its language. Translations leave many paragraphs in English,
so only a paragraph's first occurrence is kept.
"""

import html
import json
import random
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmark import peers

LOCALES = (
    "ca cs da de dz el en-gb en-us es et eu fi fr gl hi hu id it ja km ko nl om pl pt pt-br ru sk "
    "sl sv tr vi zh-cn zh-tw"
)
PACKAGES = ["debian-handbook", *(f"libreoffice-help-{locale}" for locale in LOCALES.split())]
FILES = "manuals.jsonl", "manuals.txt", "paragraphs.txt", "quality.txt"
MIN_PARAGRAPH, MIN_DOCUMENT = 20, 200
"""In characters."""
GUIDES = "swriter", "handbook", "guide"
"""What the path of a page holds, if it stands for text of high quality."""

Document = dict[str, str]


def paragraphs_of(page: str) -> Iterator[str]:
    body = re.sub(r"(?s)<(aside|footer|header|script|style)\b.*?</\1>", "", page)
    for block in re.split(r"<br ?/?>|</(?:div|h\d|li|p|pre|td)>", body):
        paragraph = " ".join(html.unescape(re.sub("<[^>]*>", "", block)).split())
        if len(paragraph) >= MIN_PARAGRAPH:
            yield paragraph


def pages_of(package: Path) -> Iterator[tuple[str, str, str]]:
    """The path, locale and HTML of each."""
    command = ["dpkg-deb", "--fsys-tarfile", str(package)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as dpkg,
        tarfile.open(fileobj=dpkg.stdout, mode="r|") as files,
    ):
        for entry in files:
            page = re.fullmatch(r"\./(.*?/(?:help|html)/([^/]+)/.*\.html)", entry.name)
            if page and entry.isfile() and (content := files.extractfile(entry)):
                yield page[1], page[2], content.read().decode(errors="ignore")


def documents_of(pages: Iterable[tuple[str, str, str]]) -> Iterator[Document]:
    known: set[str] = set()
    for path, locale, page in pages:
        new = [each for each in dict.fromkeys(paragraphs_of(page)) if each not in known]
        known.update(new)
        text = "\n".join(new)
        if len(text) >= MIN_DOCUMENT:
            yield {"id": path, "locale": locale, "text": text}


def quality_line(document: Document) -> str:
    label = "hq" if any(word in document["id"] for word in GUIDES) else "cc"
    return f"__label__{label} " + document["text"].replace("\n", " ")


def write_texts(documents: list[Document], to: Path) -> None:
    random.Random(1).shuffle(documents)
    files: dict[str, list[str]] = {name: [] for name in FILES}
    coin = random.Random(1)
    for document in documents:
        paragraphs = document["text"].split("\n")
        line = " ".join(paragraphs)
        files["manuals.jsonl"].append(json.dumps(document, ensure_ascii=False))
        files["manuals.txt"].append(line)
        files["paragraphs.txt"] += [f"__label__{document['locale']} {each}" for each in paragraphs]
        if coin.random() < 0.5:
            files["quality.txt"].append(quality_line(document))
    random.Random(2).shuffle(files["paragraphs.txt"])
    to.mkdir(exist_ok=True)
    for name, lines in files.items():
        (to / name).write_bytes("\n".join([*lines, ""]).encode())


def write_all(to: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = ["env", "-C", folder, "apt-get", "download", "-qq", *PACKAGES]
        remedy = "run apt-get update on Debian 12, or pass the corpus with --data"
        peers.install("the packages of manuals", download, remedy)
        pages = (page for package in sorted(Path(folder).iterdir()) for page in pages_of(package))
        write_texts(list(documents_of(pages)), to)
