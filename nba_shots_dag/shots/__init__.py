"""Court geometry, release times, and the windows of play before each release."""
