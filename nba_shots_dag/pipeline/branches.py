"""The parts of the pipeline that can be run apart."""

# Each with the parts of the settings that it heeds.
BRANCHES = {
    "shots": ("graphs",),
    "model": ("graphs", "preset", "model", "sweep"),
    "shooters": ("shooters",),
}
