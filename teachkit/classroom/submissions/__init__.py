"""Discovering the files of a class, and identifying the student of each."""
