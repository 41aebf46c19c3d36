"""The shot network: what it reads, its layers and heads, and running it."""
