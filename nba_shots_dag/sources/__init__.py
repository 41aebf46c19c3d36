"""Users' files as validated tables and arrays, and the downloads that fetch them."""
