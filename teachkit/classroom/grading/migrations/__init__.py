"""Migrating grade files of formats 1 and 2, which were CSV files, into a new store."""
