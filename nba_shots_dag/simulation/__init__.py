"""A league with known truth, written in the real file formats."""
