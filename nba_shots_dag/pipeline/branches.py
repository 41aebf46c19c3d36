"""The parts of the pipeline that can be run apart."""

BRANCHES = ("shots", "model", "shooters")
