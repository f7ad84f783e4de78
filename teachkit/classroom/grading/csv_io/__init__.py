"""Exporting the store as CSV sheets, and merging the edits in them back."""
