"""The stages as plain functions: what is stale, and how each result is stored."""
