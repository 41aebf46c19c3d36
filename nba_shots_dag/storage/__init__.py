"""What a home holds, and how to read it: results, the catalog of input files, and models."""
