"""The round trip to a course site: its download and gradebook in, grades and feedback back."""
