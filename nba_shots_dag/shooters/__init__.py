"""The 3-point rating and its Bayesian adaptive-lasso quantile regression."""
