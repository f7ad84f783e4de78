"""Deciding which row of the grade sheet shows a result.

A later submission takes over the row of an earlier one, and with it the instructor's edits.
A result without a score never replaces one that has a score.
"""

import re
from dataclasses import dataclass

from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.grading.records import (
    Column,
    Edits,
    GradeStatus,
    StoredResult,
    StoredRow,
    compute_answer_key,
    get_row_target,
)
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.submissions.records import Student


@dataclass(frozen=True)
class _RowState:
    """One of a student's rows, the result that it shows, and the instructor's edits to it."""

    row: StoredRow
    stored_result: StoredResult
    edits: Edits

    @property
    def has_score(self) -> bool:
        return self.stored_result.result.is_graded or bool(self.edits)

    def accepts_set(self, set_name: str) -> bool:
        return self.row.set_name == set_name or not (self.row.set_name and set_name)


def assign_result_to_row(
    store: GradeStore, stored: StoredResult, default_set_name: str = ""
) -> bool:
    """Show `stored` in its row, unless a later submission counts: then return False.

    `default_set_name` is the set of a file that could not be graded. A repeated call does nothing.
    """
    result, submission = stored.result, stored.submission
    student, set_name = (
        store.get_student(submission.student_key),
        result.set_name or default_set_name,
    )
    for answer in result.written_answers:
        key = compute_answer_key(student, answer)
        store.add_written_answer(key, student.name, answer.exercise_name, answer.text)

    row_states = [
        _RowState(row, row.stored_result, store.get_edits(row.target))
        for row in store.list_rows(student.key)
        if row.stored_result
    ]
    withdrawn_ids = {
        each.stored_result.submission.id
        for each in row_states
        if each.edits.get(Column.STATUS) == GradeStatus.WITHDRAWN
    }
    own_rows = [
        each
        for each in row_states
        if each.stored_result.submission == submission
        and (each.accepts_set(set_name) or not each.has_score)
    ]
    earlier_rows = [
        each
        for each in row_states
        if each.accepts_set(set_name)
        and not each.row.is_replaced
        and each.stored_result.submission.id not in withdrawn_ids
        and submission.id in store.list_later_submission_ids(each.stored_result.submission)
    ]
    is_superseded = any(
        _is_superseding(later.result, result, set_name)
        for later_id in store.list_later_submission_ids(submission) - withdrawn_ids
        for later in store.list_results(later_id)
    )
    if is_superseded and not own_rows:
        return False
    if not result.is_graded:
        is_same_file = any(
            e.has_score and e.stored_result.submission.path == submission.path for e in earlier_rows
        )
        if any(each.stored_result.result.is_graded for each in own_rows) or (
            is_same_file and not own_rows
        ):
            return not is_superseded
        earlier_rows = [each for each in earlier_rows if not each.has_score]

    own_rows.sort(key=lambda each: each.row.set_name != set_name)
    earlier_rows.sort(
        key=lambda each: (each.stored_result.submission.path != submission.path, not each.edits)
    )
    if target := next(iter(own_rows + earlier_rows), None):
        row, is_replaced = target.row, target.row.is_replaced and is_superseded
        if (target.stored_result.id, row.is_replaced) != (stored.id, is_replaced):
            store.set_row_result(row.id, stored, set_name or row.set_name, is_replaced)
    else:
        row_id = store.add_row(submission, _choose_page_name(store, student, stored))
        store.set_row_result(row_id, stored, set_name)
        for each in row_states:  # a withdrawn submission may have taken over this one's edits
            if each.stored_result.submission.id in withdrawn_ids and each.accepts_set(set_name):
                for field in each.edits.keys() - {Column.STATUS}:
                    store.add_edit(get_row_target(row_id), field, each.edits[field])
    for each in earlier_rows:
        if each is not target:
            store.set_row_result(
                each.row.id, each.stored_result, each.row.set_name, is_replaced=True
            )
    return not is_superseded


def assign_default_set(store: GradeStore, submission_ids: set[int], set_names: set[str]) -> None:
    """Give a set to the rows of `submission_ids` that have none, if only one is possible.

    That is the one in `set_names`, or else the only one in the store.
    """
    rows = store.list_rows()
    set_names = set_names or {row.set_name for row in rows} - {""}
    for row in rows if len(set_names) == 1 else []:
        if (
            (stored := row.stored_result)
            and stored.submission.id in submission_ids
            and not row.set_name
        ):
            store.set_row_result(row.id, stored, min(set_names), row.is_replaced)


def _is_superseding(later: SetResult, earlier: SetResult, set_name: str) -> bool:
    if earlier.is_graded:
        return later.is_graded and later.set_name == set_name
    return not set_name or later.set_name in ("", set_name)


def _choose_page_name(store: GradeStore, student: Student, stored: StoredResult) -> str:
    stem = f"{stored.submission.id:03}-{re.sub(r'\W+', '-', student.name)[:40]}"
    while store.has_page(f"{stem}.html"):
        stem += f"-{stored.result.set_name}"
    return f"{stem}.html"
