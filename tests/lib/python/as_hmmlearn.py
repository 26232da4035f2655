"""A plugin for pytest, under which hmmlearn's own tests get our classes."""

from hmmlearn import hmm as theirs
from latent import hmm as ours

theirs.CategoricalHMM = ours.CategoricalHMM
theirs.GaussianHMM = ours.GaussianHMM
theirs.PoissonHMM = ours.PoissonHMM
