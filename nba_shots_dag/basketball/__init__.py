"""What every other package speaks: competitions and their courts, tracking and events."""
