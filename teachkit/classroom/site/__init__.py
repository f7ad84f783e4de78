"""The course as a website: lessons with live explorers, slides, exercises and the manual."""
