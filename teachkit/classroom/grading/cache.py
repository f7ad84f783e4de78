"""Hashing the inputs of an execution, so that an unchanged submission is not run again."""

import sys
from collections.abc import Iterable
from pathlib import Path

from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY, list_site_packages
from teachkit.classroom.grading.records import StoredResult
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.exercises.registry import ExerciseRegistry


class InputHasher:
    """Hashes the checks, limits and installed code of `settings`. The seed is compared apart."""

    def __init__(self, settings: ExecutionSettings) -> None:
        self.settings = settings
        self._checks_hashes: dict[str, str] = {"": ""}
        source_paths = sorted(PACKAGE_DIRECTORY.rglob("*.py"))
        distributions = [p.name for each in list_site_packages() for p in each.glob("*-info")]
        is_isolated = settings.sandbox.home_directory is not None
        self._environment_hash = compute_hash(
            [sys.version, sorted(distributions), _hash_files(source_paths), is_isolated]
        )

    def hash_checks(self, set_name: str) -> str:
        if set_name not in self._checks_hashes:
            self._checks_hashes[set_name] = hash_checks(self.settings.registry, set_name)
        return self._checks_hashes[set_name]

    def hash_inputs(self, result_set_names: Iterable[str]) -> str:
        """Return the hash of all that determined results for `result_set_names`."""
        settings = self.settings
        names = [name for name in result_set_names if name]
        names = names or [*settings.set_names] or settings.registry.list_graded_set_names()
        checks = [self.hash_checks(name) for name in names]
        timeout_seconds = float(settings.timeout_seconds)
        return compute_hash([self._environment_hash, timeout_seconds, settings.set_names, checks])

    def is_current(self, results: list[StoredResult], seed: int) -> bool:
        """Return whether an execution with `seed` would repeat `results`."""
        if not results or any(each.result.status.is_grader_fault for each in results):
            return False
        inputs_hash = self.hash_inputs(each.result.set_name for each in results)
        return (results[0].seed, results[0].inputs_hash) == (seed, inputs_hash)


def hash_checks(registry: ExerciseRegistry, set_name: str) -> str:
    """Return the hash of the files that define a set, or "" if `registry` lacks it."""
    if set_name not in registry.list_set_names():
        return ""
    return _hash_files(registry.get_set(set_name).source_paths)


def _hash_files(paths: Iterable[Path]) -> str:
    return compute_hash([compute_hash(path.read_bytes()) for path in paths])
