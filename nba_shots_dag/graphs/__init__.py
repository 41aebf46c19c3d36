"""Windows of play as spatio-temporal graphs."""
