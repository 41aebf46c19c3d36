"""What a coach asks of the warehouse. The command and the explorer call the same functions."""
