"""The steps of `teachkit grade`, which connect execution, the grade store and the course sites."""
