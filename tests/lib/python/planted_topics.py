"""A corpus drawn from known topics, and what both interfaces to topic models are judged by."""

import multiprocessing
import subprocess

import numpy as np
from scipy.optimize import linear_sum_assignment

TOPICS, TERMS, DOCUMENTS = 6, 150, 300

_rng = np.random.default_rng(0)
TRUTH = _rng.dirichlet(np.full(TERMS, 0.05), TOPICS)
COUNTS = np.array(
    [_rng.multinomial(60, mix @ TRUTH) for mix in _rng.dirichlet(np.full(TOPICS, 0.1), DOCUMENTS)]
)
COUNTS[[0, 17, -1]] = 0
COUNTS[1, -1] += 1


def error_of(topics):
    """The mean share of a true topic's probability that its match misplaces."""
    topics = topics / topics.sum(axis=1, keepdims=True)
    distances = np.abs(TRUTH[:, np.newaxis] - topics).sum(axis=2) / 2
    return distances[linear_sum_assignment(distances)].mean()


def tool(*command):
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout


def after_fork(call):
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(call()))
    child.start()
    answer = answers.get(timeout=60)
    child.join()
    return answer
