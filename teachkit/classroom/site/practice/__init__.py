"""Exercises that run on a web page: the notebook's own checks, in Pyodide, on NumPy alone."""

from teachkit.classroom.site.practice.assets import list_files
from teachkit.classroom.site.practice.page import ExercisePage

__all__ = ["ExercisePage", "list_files"]
