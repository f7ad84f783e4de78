"""A challenge: a procedure and its claimed error, scored on rows that the student never saw."""
