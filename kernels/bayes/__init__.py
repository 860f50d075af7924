"""The Bayesian update on its grid."""
