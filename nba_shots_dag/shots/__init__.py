"""Release times, doubts, and the windows of play before each release."""
