"""Executing a submitted notebook in a sandboxed worker, and evaluating its answers."""
