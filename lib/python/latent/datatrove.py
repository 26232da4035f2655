"""A step for datatrove's pipelines."""

import os
from functools import cached_property
from typing import Any, Literal

from datatrove.data import Document
from datatrove.io import cached_asset_path_or_download
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers.disk_base import DiskWriter
from datatrove.utils.lid import FT176LID, GlotLID

from latent import _core

# Nearly every document has a label that scores this much, and few have many.
HIGHEST_FLOOR = 0.01
SCORE_SLACK = 1e-4  # fastText reports a little more than the score that it holds to a threshold.


class LanguageFilter(BaseFilter):  # type: ignore[misc]
    """Keeps the documents, and adds the metadata, that datatrove's LanguageFilter would.

    It labels in batches, and never looks at a score that is too low to matter. `model` is the path
    of a file to use in place of the backend's own. `threads` are those of each worker.
    """

    name = "🌍 Language ID (Latent)"

    def __init__(
        self,
        languages: list[str] | str | None = None,
        language_threshold: float = 0.65,
        exclusion_writer: DiskWriter | None = None,
        backend: Literal["ft176", "glotlid"] = "ft176",
        label_only: bool = False,
        keep_top_pairs_threshold: float = -1,
        *,
        model: str | os.PathLike[str] | None = None,
        batch_size: int = 4096,
        threads: int = 1,
    ) -> None:
        if backend not in ("ft176", "glotlid"):
            raise ValueError(f"backend must be ft176 or glotlid, not {backend!r}")
        if languages is not None and not languages:
            raise ValueError("languages is empty; None stands for all")
        super().__init__(exclusion_writer, batch_size)
        self.languages = [languages] if isinstance(languages, str) else languages
        self.language_threshold = language_threshold
        self.backend = backend
        self.label_only = label_only
        self.keep_top_pairs_threshold = keep_top_pairs_threshold
        self.model_path = model
        self.threads = threads

    def __getstate__(self) -> dict[str, Any]:
        """Each worker maps the file for itself, so that all share its pages."""
        return {name: value for name, value in vars(self).items() if name != "_model"}

    @cached_property
    def _model(self) -> _core.FastTextModel:
        lid = GlotLID() if self.backend == "glotlid" else FT176LID()
        model = _core.FastTextModel.load(
            self.model_path
            or cached_asset_path_or_download(
                lid.MODEL_URL, namespace="lid", subfolder=lid.MODEL_SUBFOLDER
            )
        )
        known = set(map(_language, model.labels("strict")[0]))
        if unknown := set(self.languages or ()) - known:
            raise ValueError(f"the model has no label for {', '.join(sorted(unknown))}")
        return model

    def filter(self, doc: Document) -> bool:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[bool]:
        cutoffs = [self.language_threshold]
        if self.keep_top_pairs_threshold != -1:
            cutoffs.append(self.keep_top_pairs_threshold)
        floor = max(min(HIGHEST_FLOOR, *cutoffs) - SCORE_SLACK, 0)
        texts = tuple(doc.text for doc in batch)
        job = _core.Job(self.threads, progress=False)
        labels, scores = self._model.predict_all(texts, False, -1, floor, cutoffs, "strict", job)
        remaining = iter(scores.tolist())
        kept = []
        for doc, names in zip(batch, labels, strict=True):
            found = {_language(name): next(remaining) for name in names}
            if not found:
                every, low = self._model.predict(doc.text, -1, 0, "strict", True)
                found = {_language(every[0]): float(low[0])}
            kept.append(self._judge(doc, found))
        return kept

    def _judge(self, doc: Document, scores: dict[str, float]) -> bool:
        """The scores are in falling order."""
        language, best = next(iter(scores.items()))
        if self.backend == "glotlid":
            language, _, doc.metadata["language_script"] = language.partition("_")
        doc.metadata.update(language=language, language_score=best)
        if self.languages:
            scores = {name: scores.get(name, 0.0) for name in self.languages}
        if self.keep_top_pairs_threshold != -1:
            for name, score in scores.items():
                if score > self.keep_top_pairs_threshold:
                    doc.metadata[f"top_language_{name}_score"] = score
        return self.label_only or max(scores.values()) > self.language_threshold


def _language(label: str) -> str:
    return label.removeprefix("__label__")
