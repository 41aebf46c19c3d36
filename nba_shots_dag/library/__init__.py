"""The product as a Python library, with DataFrames in and out."""
