"""The queries of the grade store. `schema.sql` describes its tables."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.grading import database
from teachkit.classroom.grading.records import (
    Edits,
    RosterMatch,
    Snapshot,
    StoredGradebook,
    StoredResult,
    StoredRow,
    UploadedGrade,
    UploadSnapshot,
)
from teachkit.classroom.grading.serialization import (
    compute_hash,
    deserialize_result,
    deserialize_site_file,
    serialize,
)
from teachkit.classroom.submissions.records import NameSource, SiteName, Student, Submission

SELECT_RESULTS = """
    SELECT results.id, submission_id, executions.seed, inputs_hash, checks_hash, data
    FROM results JOIN executions ON executions.id = execution_id"""
SELECT_ROWS = """
    SELECT grade_rows.id, student_key, page_name, set_name, is_replaced, result_id
    FROM grade_rows JOIN row_results
    ON row_results.id = (SELECT max(id) FROM row_results WHERE row_id = grade_rows.id)"""


class GradeStore:
    """Typed access to a locked database. Stored facts never change, so reads are cached."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.salt: str = self._execute_query("SELECT salt FROM store").fetchone()[0]
        self._results: dict[int, StoredResult] = {}
        self._submissions: dict[int, Submission] = {}

    def commit(self) -> None:
        database.commit_transaction(self.connection)

    # Students and submissions

    def add_student(
        self, name: str, base_name: str, site: SiteName | None, site_id: str
    ) -> Student:
        key = self._insert_row(
            "students", name=name, base_name=base_name, site=site, site_id=site_id
        )
        return self.get_student(key)

    def get_student(self, key: int) -> Student:
        return _build_student(
            *self._execute_query("SELECT * FROM students WHERE key = ?", key).fetchone()
        )

    def list_students(self) -> list[Student]:
        return [_build_student(*row) for row in self._execute_query("SELECT * FROM students")]

    def add_submission(self, submission: Submission) -> Submission:
        """Store `submission`, and return it with its new id."""
        site_file = submission.site_file and serialize(submission.site_file)
        fields = vars(submission) | {"id": None, "site_file": site_file}
        return replace(submission, id=self._insert_row("submissions", **fields))

    def get_submission(self, submission_id: int) -> Submission:
        if submission_id not in self._submissions:
            query = self._execute_query("SELECT * FROM submissions WHERE id = ?", submission_id)
            _, key, path, location, content_hash, source, is_late, site_file, seed, _ = next(query)
            self._submissions[submission_id] = Submission(
                submission_id,
                key,
                path,
                location,
                content_hash,
                NameSource(source),
                bool(is_late),
                deserialize_site_file(site_file) if site_file else None,
                seed,
            )
        return self._submissions[submission_id]

    def list_submissions(self) -> list[Submission]:
        return self._select_submissions("SELECT id FROM submissions")

    def list_unexecuted_submissions(self) -> list[Submission]:
        """Return those that have no result, nor a later submission: their run has not finished."""
        return self._select_submissions(
            """SELECT id FROM submissions WHERE id NOT IN (SELECT submission_id FROM executions)
            AND id NOT IN (SELECT earlier_id FROM submission_order)"""
        )

    def add_submission_order(self, earlier: Submission, later: Submission) -> None:
        self._insert_row("submission_order", earlier_id=earlier.id, later_id=later.id)

    def list_later_submission_ids(self, submission: Submission) -> set[int]:
        query = "SELECT later_id FROM submission_order WHERE earlier_id = ?"
        return {later_id for (later_id,) in self._execute_query(query, submission.id)}

    # Automatic results

    def add_execution(
        self,
        submission: Submission,
        seed: int,
        inputs_hash: str,
        results: Iterable[tuple[SetResult, str]],
    ) -> list[StoredResult]:
        """Store one execution of `submission`. Each result comes with the hash of its checks."""
        execution_id = self._insert_row(
            "executions", submission_id=submission.id, seed=seed, inputs_hash=inputs_hash
        )
        for result, checks_hash in results:
            self._insert_row(
                "results",
                execution_id=execution_id,
                set_name=result.set_name,
                status=result.status,
                points=result.points if result.is_graded else None,
                checks_hash=checks_hash,
                data=serialize(result),
            )
        return self._select_results("execution_id = ?", execution_id)

    def list_latest_results(self, submission: Submission) -> list[StoredResult]:
        latest = "(SELECT max(id) FROM executions WHERE submission_id = ?)"
        return self._select_results(f"execution_id = {latest}", submission.id)

    def list_results(self, submission_id: int) -> list[StoredResult]:
        return self._select_results("submission_id = ?", submission_id)

    def add_written_answer(
        self, key: str, student_name: str, exercise_name: str, text: str
    ) -> None:
        query = "INSERT OR IGNORE INTO written_answers VALUES (?, ?, ?, ?)"
        self._execute_query(query, key, student_name, exercise_name, text)

    def load_written_answers(self) -> dict[str, tuple[str, str, str]]:
        """Return the student's name, the exercise's name and the text of each answer, by key."""
        return {row[0]: row[1:] for row in self._execute_query("SELECT * FROM written_answers")}

    # Rows and edits

    def add_row(self, submission: Submission | None, page_name: str = "") -> int:
        return self._insert_row(
            "grade_rows",
            student_key=submission and submission.student_key,
            first_submission_id=submission and submission.id,
            page_name=page_name or None,
        )

    def has_page(self, page_name: str) -> bool:
        return bool(
            self._execute_query(
                "SELECT 1 FROM grade_rows WHERE page_name = ?", page_name
            ).fetchone()
        )

    def set_row_result(
        self, row_id: int, result: StoredResult | None, set_name: str, is_replaced: bool = False
    ) -> None:
        fields = {
            "result_id": result and result.id,
            "set_name": set_name,
            "is_replaced": is_replaced,
        }
        self._insert_row("row_results", row_id=row_id, **fields)

    def list_rows(self, student_key: int | None = None) -> list[StoredRow]:
        """Return the rows of one student, or all rows, in the order of discovery."""
        if student_key is None:
            rows = self._execute_query(f"{SELECT_ROWS} ORDER BY first_submission_id NULLS LAST, 1")
        else:
            rows = self._execute_query(
                f"{SELECT_ROWS} WHERE student_key = ? ORDER BY 1", student_key
            )
        return [
            StoredRow(
                row_id,
                self.get_student(key) if key else None,
                page_name or "",
                set_name,
                bool(is_replaced),
                self._get_result(result_id) if result_id else None,
            )
            for row_id, key, page_name, set_name, is_replaced, result_id in rows.fetchall()
        ]

    def add_edit(self, target: str, field: str, value: str) -> None:
        self._insert_row("edits", target=target, field=field, value=value)

    def get_edits(self, target: str) -> Edits:
        query = "SELECT field, value FROM edits WHERE target = ? ORDER BY id"
        return {
            field: value
            for field, value in dict(self._execute_query(query, target)).items()
            if value
        }

    # Exports

    def add_snapshot(self, snapshot: Snapshot, key: str = "") -> str:
        """Store `snapshot` and return its key, which by default is a hash of its content."""
        data = serialize(snapshot)
        key = key or "k" + compute_hash((self.salt + data).encode())[:16]  # so it is not a number
        self._execute_query("INSERT OR IGNORE INTO snapshots VALUES (?, ?)", key, data)
        return key

    def get_snapshot(self, key: str) -> Snapshot | None:
        row = self._execute_query("SELECT data FROM snapshots WHERE key = ?", key).fetchone()
        return Snapshot(**json.loads(row[0])) if row else None

    def add_page_hash(self, page_name: str, content_hash: str) -> None:
        self._execute_query(
            "INSERT OR REPLACE INTO exported_pages VALUES (?, ?)", page_name, content_hash
        )

    def load_page_hashes(self) -> dict[str, list[str]]:
        """Return the hash of each exported version of each page. The current one is last."""
        hashes = defaultdict(list)
        for name, content_hash in self._execute_query(
            "SELECT * FROM exported_pages ORDER BY rowid"
        ):
            hashes[name].append(content_hash)
        return hashes

    def get_plot_hash(self) -> str | None:
        return self._execute_query("SELECT plot_hash FROM store").fetchone()[0]

    def set_plot_hash(self, plot_hash: str) -> None:
        self._execute_query("UPDATE store SET plot_hash = ?", plot_hash)

    # Course sites

    def add_gradebook(self, gradebook: StoredGradebook) -> None:
        if gradebook != self.get_gradebook():
            self._insert_row(
                "gradebooks", **vars(gradebook) | {"set_names": serialize(gradebook.set_names)}
            )

    def get_gradebook(self, set_names: Collection[str] = ()) -> StoredGradebook | None:
        """Return the last gradebook that was used for any of `set_names`, or for any set."""
        for gradebook_id, text in self._execute_query(
            "SELECT id, set_names FROM gradebooks ORDER BY id DESC"
        ):
            if not set_names or any(name in set_names for name in json.loads(text)):
                query = "SELECT path, content, grade_heading FROM gradebooks WHERE id = ?"
                path, content, heading = self._execute_query(query, gradebook_id).fetchone()
                return StoredGradebook(path, content, heading, tuple(json.loads(text)))
        return None

    def set_roster_match(self, row_id: int, match: RosterMatch) -> None:
        query = "INSERT OR REPLACE INTO roster_matches VALUES (?, ?, ?, ?)"
        self._execute_query(query, row_id, match.names, match.is_group, match.is_late)

    def load_roster_matches(self) -> dict[int, RosterMatch]:
        return {
            row_id: RosterMatch(names, bool(is_group), bool(is_late))
            for row_id, names, is_group, is_late in self._execute_query(
                "SELECT * FROM roster_matches"
            )
        }

    def add_upload(self, content_hash: str, snapshot: UploadSnapshot) -> None:
        if snapshot != self.get_upload() or not self.has_upload(content_hash):
            self._insert_row("uploads", content_hash=content_hash, data=serialize(snapshot))

    def has_upload(self, content_hash: str) -> bool:
        query = "SELECT 1 FROM uploads WHERE content_hash = ?"
        return bool(self._execute_query(query, content_hash).fetchone())

    def get_upload(self) -> UploadSnapshot | None:
        row = self._execute_query("SELECT data FROM uploads ORDER BY id DESC LIMIT 1").fetchone()
        return UploadSnapshot(**json.loads(row[0])) if row else None

    def add_uploaded_grade(self, assignment: str, roster_id: str, grade: UploadedGrade) -> None:
        self._insert_row(
            "uploaded_grades", assignment=assignment, roster_id=roster_id, **vars(grade)
        )

    def load_uploaded_grades(self, assignment: str) -> dict[str, list[UploadedGrade]]:
        """Return each student's exported grades for `assignment`, oldest first."""
        grades = defaultdict(list)
        query = "SELECT * FROM uploaded_grades WHERE assignment = ? ORDER BY id"
        for _, _, roster_id, *fields in self._execute_query(query, assignment):
            grades[roster_id].append(UploadedGrade(*fields))
        return grades

    def _execute_query(self, query: str, *parameters: object) -> sqlite3.Cursor:
        # A file name or a student's text may hold lone surrogates, which SQLite rejects.
        values = [
            p.encode(errors="replace").decode() if isinstance(p, str) else p for p in parameters
        ]
        return self.connection.execute(query, values)

    def _insert_row(self, table: str, **values: object) -> int:
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self._execute_query(query, *values.values()).lastrowid or 0

    def _select_submissions(self, query: str) -> list[Submission]:
        return [self.get_submission(row[0]) for row in self._execute_query(query).fetchall()]

    def _get_result(self, result_id: int) -> StoredResult:
        return self._results.get(result_id) or self._select_results("results.id = ?", result_id)[0]

    def _select_results(self, condition: str, value: int) -> list[StoredResult]:
        rows = self._execute_query(
            f"{SELECT_RESULTS} WHERE {condition} ORDER BY 1", value
        ).fetchall()
        for result_id, submission_id, seed, inputs_hash, checks_hash, data in rows:
            if result_id not in self._results:
                submission, result = self.get_submission(submission_id), deserialize_result(data)
                self._results[result_id] = StoredResult(
                    result_id, submission, seed, inputs_hash, checks_hash, result
                )
        return [self._results[row[0]] for row in rows]


def _build_student(key: int, name: str, base_name: str, site: str | None, site_id: str) -> Student:
    return Student(key, name, base_name, SiteName(site) if site else None, site_id)
