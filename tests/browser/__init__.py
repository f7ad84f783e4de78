"""A package, so that its tests can share one browser, which ends when they do."""
