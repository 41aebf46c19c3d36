"""Building the DuckDB warehouse, and the queries on it."""
