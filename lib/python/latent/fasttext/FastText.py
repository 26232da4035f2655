"""Models, and the functions that make them. Other programs import this module by its name."""

import copy
import os
from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import SimpleNamespace
from typing import Any, Literal, NoReturn, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from latent import _core
from latent._arguments import whole
from latent._core import loss_name as loss_name
from latent._core import model_name as model_name
from latent.fasttext import _training
from latent.fasttext._meter import _Meter as _Meter

Path: TypeAlias = str | os.PathLike[str]
Vector: TypeAlias = NDArray[np.float32]
Counted: TypeAlias = tuple[list[str], NDArray[np.int64]]

EOS = "</s>"
BOW = "<"
EOW = ">"

# Pickles name these here, and not in the private module.
FastTextModel = _core.FastTextModel
FastTextModel.__module__ = loss_name.__module__ = model_name.__module__ = __name__


def _check_line(text: str) -> None:
    if text.find("\n") >= 0:
        raise ValueError("predict processes one line at a time (remove '\\n')")


class _Binding:
    """A model's attribute `f`, with those methods of fastText's raw binding that programs call."""

    def __init__(self, model: _core.FastTextModel, args: SimpleNamespace) -> None:
        self.model = model
        self.args = args

    def __deepcopy__(self, memo: object) -> "_Binding":
        return _Binding(self.model, copy.copy(self.args))  # The model is immutable.

    def getArgs(self) -> SimpleNamespace:
        return copy.copy(self.args)

    def isQuant(self) -> bool:
        return self.model.is_quantized()

    def predict(
        self, text: str | bytes, k: int, threshold: float, errors: str
    ) -> list[tuple[float, str]]:
        """Labels the first line. It gets the token EOS only if a line feed ends it."""
        line, feed, _ = (text.decode() if isinstance(text, bytes) else text).partition("\n")
        labels, scores = self.model.predict(line, k, threshold, errors, bool(feed))
        return list(zip(scores.tolist(), labels, strict=True))

    def multilinePredict(
        self, lines: Sequence[str], k: int, threshold: float, errors: str
    ) -> tuple[list[list[str]], list[Vector]]:
        answers = [self.predict(line, k, threshold, errors) for line in lines]
        labels = [[label for _, label in answer] for answer in answers]
        return labels, [np.array([score for score, _ in answer], np.float32) for answer in answers]


class _FastText:
    """A model, as load_model and the training functions return it.

    `on_unicode_error` names Python's handler for words and labels that are not UTF-8.
    """

    def __init__(self, model_path: Path | None = None, args: SimpleNamespace | None = None) -> None:
        self._words: list[str] | None = None
        self._labels: list[str] | None = None
        if model_path is not None:
            model = _core.FastTextModel.load(model_path)
            self.f = _Binding(model, _training.args_of(model))
        self.set_args(args)

    def set_args(self, args: SimpleNamespace | None = None) -> None:
        """Makes the arguments of training into attributes."""
        for name in _training.ATTRIBUTES if args else ():
            setattr(self, name, getattr(args, name))

    def _replace(self, model: _core.FastTextModel) -> None:
        settings = model.settings()
        changed = {"dim": settings.dim, "epoch": settings.epoch}
        self.f = _Binding(model, SimpleNamespace(**vars(self.f.args) | changed))
        self._words = None

    @overload
    def predict(
        self, text: str, k: int = 1, threshold: float = 0.0, on_unicode_error: str = "strict"
    ) -> tuple[tuple[str, ...], NDArray[np.float64]]: ...
    @overload
    def predict(
        self, text: list[str], k: int = 1, threshold: float = 0.0, on_unicode_error: str = "strict"
    ) -> tuple[list[list[str]], list[Vector]]: ...
    def predict(
        self,
        text: str | list[str],
        k: int = 1,
        threshold: float = 0.0,
        on_unicode_error: str = "strict",
    ) -> tuple[Any, Any]:
        """The best `k` labels that reach `threshold`, or all for -1, and their probabilities.

        The lines of a list are labelled on all cores.
        """
        if not isinstance(text, list):
            _check_line(text)
            return self.f.model.predict(text, k, threshold, on_unicode_error, True)
        try:
            labels, scores = self.f.model.predict_all(
                tuple(text), True, k, threshold, (), on_unicode_error, _core.Job()
            )
        except TypeError:
            for line in text:
                _check_line(line)  # For None or NaN, fastText's error is an AttributeError.
            raise
        ends = accumulate(map(len, labels), initial=0)
        return labels, [scores[start:end] for start, end in pairwise(ends)]

    def test(self, path: Path, k: int = 1, threshold: float = 0.0) -> tuple[int, float, float]:
        """The number of examples in the file, and the precision and recall of the best k labels."""
        evaluation = self.f.model.test(path, k, threshold, False, _core.Job())
        return evaluation.examples, evaluation.overall.precision, evaluation.overall.recall

    def test_label(
        self, path: Path, k: int = 1, threshold: float = 0.0
    ) -> dict[str, dict[str, float]]:
        evaluation = self.f.model.test(path, k, threshold, False, _core.Job())
        return {
            label: {"precision": each.precision, "recall": each.recall, "f1score": each.f1}
            for label, each in zip(self.get_labels(), evaluation.by_label, strict=True)
        }

    def get_meter(self, path: Path, k: int = -1) -> _Meter:
        model = self.f.model
        return _Meter(model.test(path, k, 0, True, _core.Job()), model.label_id)

    def quantize(
        self,
        input: Path | None = None,
        qout: bool = False,
        cutoff: int = 0,
        retrain: bool = False,
        epoch: int | None = None,
        lr: float | None = None,
        thread: int | None = None,
        verbose: int | None = None,
        dsub: int | None = None,
        qnorm: bool = False,
    ) -> None:
        """Shrinks a classifier in place, to what is saved as a .ftz file."""
        if retrain and not input:
            raise ValueError("retraining needs an input file")
        cutoff = whole("cutoff", cutoff, 0)
        args = self.f.args
        job = _training.job_for(thread or args.thread, args.verbose if verbose is None else verbose)
        retraining = (input if retrain and input else "", epoch or args.epoch, lr or args.lr)
        self._replace(
            self.f.model.quantized(cutoff, dsub, bool(qnorm), bool(qout), *retraining, job)
        )

    def is_quantized(self) -> bool:
        return self.f.isQuant()

    def save_model(self, path: Path) -> None:
        self.f.model.save(path)

    @overload
    def get_words(
        self, include_freq: Literal[False] = False, on_unicode_error: str = "strict"
    ) -> list[str]: ...
    @overload
    def get_words(
        self, include_freq: Literal[True], on_unicode_error: str = "strict"
    ) -> Counted: ...
    def get_words(
        self, include_freq: bool = False, on_unicode_error: str = "strict"
    ) -> list[str] | Counted:
        counted = self.f.model.words(on_unicode_error)
        return counted if include_freq else counted[0]

    @overload
    def get_labels(
        self, include_freq: Literal[False] = False, on_unicode_error: str = "strict"
    ) -> list[str]: ...
    @overload
    def get_labels(
        self, include_freq: Literal[True], on_unicode_error: str = "strict"
    ) -> Counted: ...
    def get_labels(
        self, include_freq: bool = False, on_unicode_error: str = "strict"
    ) -> list[str] | Counted:
        """The labels of a classifier, or the words of any other model."""
        model, supervised = self.f.model, self.f.args.model == model_name.supervised
        counted = (model.labels if supervised else model.words)(on_unicode_error)
        return counted if include_freq else counted[0]

    @property
    def words(self) -> list[str]:
        if self._words is None:
            self._words = self.get_words()
        return self._words

    @property
    def labels(self) -> list[str]:
        if self._labels is None:
            self._labels = self.get_labels()
        return self._labels

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        return self.get_word_id(word) >= 0 and self.get_label_id(word) < 0

    def get_word_id(self, word: str) -> int:
        """The word's row of the input matrix, or -1."""
        index = self.f.model.id(word)
        return -1 if index is None else index

    def get_label_id(self, label: str) -> int:
        """The label's row of the output matrix, or -1."""
        index = self.f.model.label_id(label)
        return -1 if index is None else index

    def get_subword_id(self, subword: str) -> int:
        return self.f.model.subword_row(subword)

    def get_subwords(self, word: str, on_unicode_error: str = "strict") -> Counted:
        """The word, if it is known, and its character n-grams; and the rows that they have."""
        subwords, rows = self.f.model.subwords(word, on_unicode_error)
        return subwords, np.array(rows)

    @overload
    def get_line(
        self, text: str, on_unicode_error: str = "strict"
    ) -> tuple[list[str], list[str]]: ...
    @overload
    def get_line(
        self, text: list[str], on_unicode_error: str = "strict"
    ) -> tuple[list[list[str]], list[list[str]]]: ...
    def get_line(self, text: str | list[str], on_unicode_error: str = "strict") -> tuple[Any, Any]:
        """The words of a line, and those of its labels that the model knows."""
        if isinstance(text, list):
            lines = [self.get_line(line, on_unicode_error) for line in text]
            return [words for words, _ in lines], [labels for _, labels in lines]
        _check_line(text)
        return self.f.model.parse_line(text + "\n", on_unicode_error)

    def get_dimension(self) -> int:
        return int(self.f.args.dim)

    def get_word_vector(self, word: str) -> Vector:
        return self.f.model.word_vector(word)

    def __getitem__(self, word: str) -> Vector:
        return self.get_word_vector(word)

    def get_sentence_vector(self, text: str) -> Vector:
        _check_line(text)
        return self.f.model.sentence_vector(text)

    def get_input_vector(self, ind: int) -> Vector:
        return self.f.model.input_vector(ind)

    def get_nearest_neighbors(
        self, word: str, k: int = 10, on_unicode_error: str = "strict"
    ) -> list[tuple[float, str]]:
        return self.f.model.neighbours(word, k, on_unicode_error)

    def get_analogies(
        self, wordA: str, wordB: str, wordC: str, k: int = 10, on_unicode_error: str = "strict"
    ) -> list[tuple[float, str]]:
        """The words nearest to A - B + C, each after its cosine."""
        return self.f.model.analogy(wordA, wordB, wordC, k, on_unicode_error)

    def _unquantized(self) -> _core.FastTextModel:
        if self.is_quantized():
            raise ValueError("a quantized model has no matrices")
        return self.f.model

    def get_input_matrix(self) -> Vector:
        return self._unquantized().input_matrix()

    def get_output_matrix(self) -> Vector:
        return self._unquantized().output_matrix()

    def set_matrices(self, input_matrix: ArrayLike, output_matrix: ArrayLike) -> None:
        """Replaces both. They must keep their numbers of rows."""
        matrices = (
            np.ascontiguousarray(each, np.float32) for each in (input_matrix, output_matrix)
        )
        self._replace(self._unquantized().with_matrices(*matrices))


def load_model(path: Path) -> _FastText:
    """Loads a .bin, a .ftz or a compact model. A file of over 32 MB must not be overwritten."""
    return _FastText(path)


def _trained(given: dict[str, Any]) -> _FastText:
    model, args = _training.train(given)
    trained = _FastText(args=args)
    trained.f = _Binding(model, args)
    return trained


def train_supervised(*args: Any, **kwargs: Any) -> _FastText:
    """Trains a classifier on the file `input`. The arguments are named as fastText's flags."""
    return _trained(_training.by_name(_training.SUPERVISED, args, kwargs))


def train_unsupervised(*args: Any, **kwargs: Any) -> _FastText:
    """Trains word vectors on the file `input`, with a `model` of "skipgram" or "cbow"."""
    return _trained({"model": "skipgram"} | _training.by_name(_training.UNSUPERVISED, args, kwargs))


def tokenize(text: str) -> list[str]:
    """The words of the text, with EOS for each line feed."""
    return _core.FastTextModel.tokenize(text)


def cbow(*args: object, **kwargs: object) -> NoReturn:
    raise Exception('fastText replaced cbow by train_unsupervised(model="cbow")')


def skipgram(*args: object, **kwargs: object) -> NoReturn:
    raise Exception('fastText replaced skipgram by train_unsupervised(model="skipgram")')


def supervised(*args: object, **kwargs: object) -> NoReturn:
    raise Exception("fastText replaced supervised by train_supervised")
