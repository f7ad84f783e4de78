"""An autograder for Gradescope: `builder` packs it, and `runner` runs there."""
