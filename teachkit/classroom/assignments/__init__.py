"""Building an assignment's directory from an instructor's source notebook, and loading it."""
