"""The study of a trained model: its scores by group, its intervals, and the shots that it lacks."""
