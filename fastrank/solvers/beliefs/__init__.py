"""The Bayesian grid: one solver for `bayes` and `sortacus`."""
