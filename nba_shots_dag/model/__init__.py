"""The shot network, its training and baselines, and what is learned from them."""
