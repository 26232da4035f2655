"""Arguments and attributes that gensim, scikit-learn and hmmlearn have in common."""

from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

RandomState: TypeAlias = int | np.random.RandomState | None


def whole(name: str, value: Any, least: int = 1, most: int = 2**31 - 1) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def whole_or_none(name: str, value: Any) -> int | None:
    return None if value is None else whole(name, value)


def seed(random_state: RandomState) -> int:
    """A number is the tools' --seed. A generator gives one, and None means NumPy's own."""
    if random_state is None:
        return int(np.random.randint(2**31))
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return whole("random_state", random_state, 0, 2**64 - 1)


def read_only(copy: NDArray[Any]) -> NDArray[Any]:
    """A change to a copy of the engine's numbers would be lost, so it is an error."""
    copy.flags.writeable = False
    return copy
