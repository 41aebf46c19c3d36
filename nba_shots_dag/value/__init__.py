"""What a shot is worth: with free throws, tracked or not, for this shooter, and against waiting."""
