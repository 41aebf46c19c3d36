"""Shot quality, similar plays and shooter profiles from NBA tracking data."""
