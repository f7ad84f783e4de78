"""The grade store, and the sheets and feedback that are exported from it."""
