"""The helpers of fasttext.util."""

import os
import re
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from latent.fasttext.FastText import _FastText, load_model

VECTORS_URL = "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl"
PCA_ROWS = 100_000  # The commonest words decide the directions, as in fastText.


def test(
    predictions: Iterable[Collection[str]], labels: Iterable[Collection[str]], k: int = 1
) -> tuple[float, float]:
    """The precision and recall of k predictions for each example."""
    examples = list(zip(predictions, labels, strict=False))
    hits = sum(label in gold for predicted, gold in examples for label in predicted)
    return hits / (k * len(examples)), hits / sum(len(gold) for _, gold in examples)


def find_nearest_neighbor(
    query: NDArray[Any],
    vectors: NDArray[Any],
    ban_set: Collection[int],
    cossims: NDArray[Any] | None = None,
) -> np.intp:
    """The row outside `ban_set` with the largest dot product. `cossims` receives all of them."""
    products = np.matmul(vectors, query, out=cossims)
    allowed = np.flatnonzero(np.isin(np.arange(len(products)), list(ban_set), invert=True))
    return np.intp(allowed[products[allowed].argmax()])


def reduce_model(ft_model: _FastText, target_dim: int) -> _FastText:
    """Projects both matrices, in place, on the principal components of the input rows."""
    if target_dim < 1:
        raise ValueError("target_dim must be at least 1")
    rows = ft_model.get_input_matrix()
    _, directions = np.linalg.eigh(np.atleast_2d(np.cov(rows[:PCA_ROWS], rowvar=False)))
    strongest = directions[:, ::-1][:, :target_dim].astype(np.float32)
    ft_model.set_matrices(rows @ strongest, ft_model.get_output_matrix() @ strongest)
    return ft_model


def download_model(
    lang_id: str, if_exists: str = "strict", dimension: int | None = None
) -> str | None:
    """Fetches a language's Common Crawl vectors into the current folder, and returns their name.

    If the file exists, "ignore" returns its name, "overwrite" fetches it again, and "strict"
    returns None. As in fastText, `dimension` has no effect: use reduce_model.
    """
    import gzip
    import shutil
    import tempfile
    import urllib.request

    if not re.fullmatch("[a-z]{2,3}", lang_id):
        raise ValueError(f"{lang_id!r} is not the code of a language")
    if if_exists not in ("strict", "ignore", "overwrite"):
        raise ValueError("if_exists must be strict, ignore or overwrite")
    name = f"cc.{lang_id}.300.bin"
    if os.path.exists(name) and if_exists != "overwrite":
        return name if if_exists == "ignore" else None
    with tempfile.TemporaryDirectory(dir=".") as folder:
        draft = os.path.join(folder, name)
        with urllib.request.urlopen(f"{VECTORS_URL}/{name}.gz") as reply, open(draft, "wb") as file:
            shutil.copyfileobj(gzip.GzipFile(fileobj=reply), file)
        load_model(draft)  # An empty reply would pass for a gzip stream.
        os.replace(draft, name)
    return name
