"""Times Latent beside its peers. Run it through scripts/bench."""
