"""Combining the stored results and edits into the current grade records."""

from collections.abc import Mapping

from teachkit.classroom.grading.records import (
    Column,
    GradeRecord,
    RosterMatch,
    StoredRow,
    WrittenScore,
    compute_answer_key,
)
from teachkit.classroom.grading.store import GradeStore
from teachkit.exercises.registry import ExerciseRegistry


class RecordBuilder:
    """Builds records from `store`. `registry` gives the points of a set that has no result yet."""

    def __init__(self, store: GradeStore, registry: ExerciseRegistry) -> None:
        self.store, self.registry = store, registry
        self.rows = store.list_rows()
        self.max_points_by_set: dict[str, Mapping[str, float]] = {"": {}}
        stored_results = [row.stored_result for row in self.rows if row.stored_result]
        for stored in sorted(stored_results, key=lambda each: each.id):
            if stored.result.max_points:
                self.max_points_by_set[stored.result.set_name] = stored.result.max_points

    def build_records(self) -> list[GradeRecord]:
        """Return every visible row. One that has no current result is visible only if edited.

        A corrected name alone does not keep a replaced row, whose score would compete with its
        replacement's.
        """
        matches = self.store.load_roster_matches()
        records = [self.build_record(row, matches.get(row.id)) for row in self.rows]
        return [
            r
            for r in records
            if (r.edits.keys() - {Column.STUDENT} if r.row.is_replaced else r.edits or r.result)
        ]

    def build_record(self, row: StoredRow, roster_match: RosterMatch | None = None) -> GradeRecord:
        result, written_scores = row.stored_result and row.stored_result.result, {}
        if result and row.student:
            for answer in result.written_answers:
                key = compute_answer_key(row.student, answer)
                score = WrittenScore(key, answer, self.store.get_edits(key))
                written_scores[answer.exercise_name] = score
        max_points = (result and result.max_points) or self.get_max_points(row.set_name)
        edits = self.store.get_edits(row.target)
        return GradeRecord(row, max_points, edits, written_scores, roster_match)

    def list_exercise_names(self) -> list[str]:
        """Return the exercises of every set that has a row."""
        set_names = sorted({row.set_name for row in self.rows})
        return [name for set_name in set_names for name in self.get_max_points(set_name)]

    def get_max_points(self, set_name: str) -> Mapping[str, float]:
        """Return the points of each exercise in a set, or nothing if the set is unknown."""
        if set_name not in self.max_points_by_set:
            is_known = set_name in self.registry.list_set_names()
            exercises = self.registry.get_set(set_name).exercises if is_known else ()
            self.max_points_by_set[set_name] = {each.name: each.points for each in exercises}
        return self.max_points_by_set[set_name]
