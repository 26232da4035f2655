"""hmmlearn's hidden Markov models, on the engines of hmm-train and hmm-viterbi."""

from latent.hmm._base import BaseHMM, ConvergenceMonitor
from latent.hmm._categorical import CategoricalHMM
from latent.hmm._measured import GaussianHMM, PoissonHMM

__all__ = ["BaseHMM", "CategoricalHMM", "ConvergenceMonitor", "GaussianHMM", "PoissonHMM"]
