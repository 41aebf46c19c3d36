"""Raise a stage's number when a change to its code changes its results, and homes redo it."""

CODE_VERSIONS = {
    "simulation": "1",
    "raw_tracking": "1",
    "corrected_shots": "1",
    "shot_graphs": "2",
    "release_report": "1",
    "shot_model": "2",
    "shot_quality": "1",
    "embeddings": "1",
    "calibration_report": "1",
    "warehouse": "1",
}
MODEL_VERSION = f"{CODE_VERSIONS['shot_graphs']}.{CODE_VERSIONS['shot_model']}"
