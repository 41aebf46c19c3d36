"""What each table of the warehouse holds, one module for each branch."""
