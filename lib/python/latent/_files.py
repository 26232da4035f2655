"""Models' files, and the arguments that are kept beside one."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any, TypeAlias

from latent._error import Error

FileName: TypeAlias = str | os.PathLike[str]


def existing(path: FileName) -> FileName:
    """Raises FileNotFoundError, by which programs tell that a model has yet to be trained."""
    os.stat(path)
    return path


def save_arguments(model: FileName, arguments: dict[str, Any]) -> None:
    """The values may be NumPy's. A pipe or device gets nothing beside it."""
    if os.path.isfile(model):
        kept = {"checksum": checksum(model), "arguments": arguments}
        beside(model).write_text(json.dumps(kept, default=lambda value: value.tolist()) + "\n")


def load_arguments(model: FileName) -> dict[str, Any]:
    """There are none for a model that has taken the place of the one they were saved with."""
    path = beside(model)
    if not os.path.isfile(model) or not path.exists():
        return {}
    try:
        kept = json.loads(path.read_bytes())
        return dict(kept["arguments"]) if kept["checksum"] == checksum(model) else {}
    except (ValueError, KeyError, TypeError) as cause:
        raise Error(f"{path}: damaged; delete it to load the model without arguments") from cause


def beside(model: FileName) -> Path:
    return Path(f"{os.path.realpath(model)}.args.json")


def checksum(path: FileName) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
