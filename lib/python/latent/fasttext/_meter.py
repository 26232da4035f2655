"""How precision trades against recall, on a file of labelled lines."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from latent import _core

Floats = NDArray[np.float64]
NOT_PREDICTED = -1.0  # The score of a right label that was not among the best k.


class _Meter:
    def __init__(self, evaluation: _core.Evaluation, label_id: Callable[[str], int | None]) -> None:
        self._evaluation = evaluation
        self._label_id = label_id

    def _curve(self, label: str | None) -> tuple[Floats, Floats, Floats, _core.Measures]:
        """Falling scores, the predictions and hits down to each, and the totals."""
        index = self._label_id(label) if label else None
        if label and index is None:
            raise ValueError(f"the model has no label {label!r}")
        rows = self._evaluation.curve(index)
        # fastText caps scores at 1, which makes those above it one point.
        rows = rows[max(np.count_nonzero(rows[:, 0] >= 1) - 1, 0) :]
        totals = self._evaluation.overall if index is None else self._evaluation.by_label[index]
        return np.minimum(rows[:, 0], 1), rows[:, 1], rows[:, 2], totals

    def score_vs_true(self, label: str) -> tuple[Floats, Floats]:
        """The label's scores in rising order, each with 1 if the label was right, or 0."""
        scores, predicted, hits, totals = self._curve(label)
        right = np.append(np.diff(hits, prepend=0), totals.misses)
        wrong = np.append(np.diff(predicted - hits, prepend=0), 0)
        counts = np.column_stack([wrong, right])[::-1].ravel().astype(int)
        scores = np.append(scores, NOT_PREDICTED)[::-1]
        return scores.repeat(2).repeat(counts), np.tile([0.0, 1.0], len(scores)).repeat(counts)

    def precision_recall_curve(self, label: str | None = None) -> tuple[Floats, Floats]:
        """Precision and recall as the threshold falls, until all is recalled; and then 1 and 0."""
        _, predicted, hits, totals = self._curve(label)
        if not len(hits):
            return np.empty(0), np.empty(0)
        end = np.searchsorted(hits, totals.gold) + 1
        recall = hits / (totals.gold or np.nan)
        return np.append((hits / predicted)[:end], 1), np.append(recall[:end], 0)

    def precision_at_recall(self, recall: float, label: str | None = None) -> float:
        precisions, recalls = self.precision_recall_curve(label)
        return float(precisions[recalls >= recall].max(initial=0))

    def recall_at_precision(self, precision: float, label: str | None = None) -> float:
        precisions, recalls = self.precision_recall_curve(label)
        return float(np.nanmax(recalls[precisions >= precision], initial=0))
