"""How good a model's held-out chances are, and whether it may be the champion."""
