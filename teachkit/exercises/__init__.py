"""Exercises: their definitions, the invocation of an answer, and its evaluation."""
