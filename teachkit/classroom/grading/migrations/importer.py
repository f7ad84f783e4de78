"""Importing a grade sheet of format 1 or 2, and the files beside it, into an empty store.

The import is one transaction, and changes none of those files. Each of their rows also becomes a
snapshot, so the sheets merge cleanly if the process ends before they are rewritten.
"""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from teachkit.classroom.grading.csv_io import merge
from teachkit.classroom.grading.csv_io.grade_export import LATE, build_automatic_cells
from teachkit.classroom.grading.csv_io.grade_import import (
    POINTS_ADVICE,
    list_row_keys,
    normalize_set_name,
)
from teachkit.classroom.grading.csv_io.merge import InvalidCellError, SheetMerger
from teachkit.classroom.grading.csv_io.written_sheet import POINTS_ADVICE as WRITTEN_ADVICE
from teachkit.classroom.grading.csv_io.written_sheet import REPLACED
from teachkit.classroom.grading.migrations import backups, legacy_files, pages, results
from teachkit.classroom.grading.migrations.legacy_files import LegacyAnswer
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.records import (
    EXCUSED,
    MAX_SCORE_RATIO,
    NOTE_PREFIX,
    POINTS_PREFIX,
    SCORE_BASIS_FIELD,
    Column,
    GradeRecord,
    GradeStatus,
    RosterMatch,
    Snapshot,
    UploadedGrade,
    UploadSnapshot,
    WrittenColumn,
    compute_answer_key,
    get_assignment_key,
)
from teachkit.classroom.grading.row_assignment import assign_default_set
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.grading.totals import RecordBuilder
from teachkit.classroom.sheets import (
    Sheet,
    SheetRow,
    are_equal_points,
    format_number,
    is_same_text,
    parse_number,
    read_file,
    unescape_formula,
)
from teachkit.classroom.submissions.names import StudentIndex, is_personal_name
from teachkit.classroom.submissions.ownership import SiteParser
from teachkit.classroom.submissions.records import NameSource, SiteFile, Student, Submission
from teachkit.classroom.zips import build_zip
from teachkit.exercises.registry import ExerciseRegistry
from teachkit.files import write_file_atomically


class LegacyImporter:
    def __init__(
        self, store: GradeStore, paths: OutputPaths, sheet: Sheet, registry: ExerciseRegistry
    ) -> None:
        self.store, self.paths, self.sheet, self.registry = store, paths, sheet, registry
        self.merger = SheetMerger(store)
        self.files = legacy_files.read_legacy_files(paths)
        self.written_rows = legacy_files.list_written_rows(self.files)
        questions = {cells.get(WrittenColumn.QUESTION, "") for cells in self.written_rows.values()}
        self.resubmitted = backups.find_resubmitted_rows(paths, sheet, questions)
        self.answer_keys: dict[str, str] = {}  # the new key of each written answer, by its old one
        self.students: dict[tuple[str, str], Student] = {}
        self.answers_by_student: dict[str, dict[str, LegacyAnswer]] = defaultdict(dict)
        for key, cells in self.written_rows.items():
            if (max_points := parse_number(cells.get(WrittenColumn.OUT_OF, ""))) is not None:
                text = unescape_formula(cells.get(WrittenColumn.ANSWER, ""))
                answer = LegacyAnswer(key=key, text=text, most=int(max_points), blank=False)
                answers = self.answers_by_student[cells.get(WrittenColumn.STUDENT, "")]
                answers[cells.get(WrittenColumn.QUESTION, "")] = answer

    def import_files(self, parse_site_files: SiteParser) -> None:
        rows = self.sheet.rows
        readers = {unescape_formula(row.get(Column.FILE)): bytes for row in rows}
        index = StudentIndex(ids={row.get(Column.STUDENT_ID) for row in rows})
        site_files = parse_site_files(readers, index, None)
        row_ids = [self._import_result(row, site_files) for row in rows]
        assign_default_set(self.store, {each.id for each in self.store.list_submissions()}, set())
        self._import_written_scores()

        builder = RecordBuilder(self.store, self.registry)
        stored_rows = {row.id: row for row in builder.rows}
        exercise_names = set(builder.list_exercise_names())
        for row, row_id, key in zip(rows, row_ids, list_row_keys(self.sheet), strict=True):
            record = builder.build_record(stored_rows[row_id])
            self._import_points(record, row)
            self._import_texts(record, row, exercise_names)
            with self.merger.locate_errors(self.sheet, row, Column.SCORE):
                self._import_score(builder.build_record(record.row), row)
            answer_keys = {name: score.key for name, score in record.written_scores.items()}
            self.store.add_snapshot(Snapshot(record.row.target, row.cells, {}, answer_keys), key)
        self._import_uploads()
        self.merger.raise_errors()
        self._write_backup()

    def _import_result(self, row: SheetRow, site_files: Mapping[str, SiteFile]) -> int:
        """Store the row's student, submission and automatic result, and return its new id."""
        set_name = normalize_set_name(row.get(Column.EXERCISE_SET))
        if not (page_name := Path(row.get(Column.FEEDBACK)).name):  # added by hand
            self.store.set_row_result(row_id := self.store.add_row(None), None, set_name)
            return row_id
        path = unescape_formula(row.get(Column.FILE))
        site_file = site_files.get(path)
        student = self._get_student(unescape_formula(row.get(Column.STUDENT)), site_file)
        is_personal = is_personal_name(student.base_name, is_directory=True)
        source = (
            NameSource.SITE if site_file else NameSource.CLASS if is_personal else NameSource.NONE
        )
        seed, is_late = int(parse_number(row.get(Column.SEED)) or 0), row.get(Column.LATE) == LATE
        location = (
            f"resubmitted/{path}" if backups.get_row_identity(row) in self.resubmitted else ""
        )
        submission = self.store.add_submission(
            Submission(0, student.key, path, location, "", source, is_late, site_file, seed)
        )

        page = pages.LegacyPage()
        if content := read_file(self.paths.feedback_directory / page_name):
            page = pages.parse_page(content)
            if not page.is_edited:
                self.store.add_page_hash(page_name, compute_hash(content))
        answers = self.files.answers.get(page_name)
        if answers is None:
            own_answers = self.answers_by_student[row.get(Column.STUDENT)].items()
            answers = {n: each for n, each in own_answers if n in results.parse_autograded(row)}
        result = results.rebuild_result(row, page, answers, self.files, self.registry)
        for answer in result.written_answers:
            key = self.answer_keys[answers[answer.exercise_name]["key"]] = compute_answer_key(
                student, answer
            )
            self.store.add_written_answer(key, student.name, answer.exercise_name, answer.text)
        [stored] = self.store.add_execution(submission, seed, "", [(result, "")])
        while self.store.has_page(page_name):
            page_name = f"_{page_name}"
        self.store.set_row_result(
            row_id := self.store.add_row(submission, page_name), stored, set_name
        )
        if group := unescape_formula(row.get(Column.GROUP)):
            self.store.set_roster_match(row_id, RosterMatch(group, is_group=True))
        return row_id

    def _get_student(self, name: str, site_file: SiteFile | None) -> Student:
        site, site_id = (site_file.site, site_file.student_id) if site_file else (None, "")
        name = site_file.student_name if site_file else name
        if (name, site_id) not in self.students:
            base_name = name.rpartition("/")[2]
            self.students[name, site_id] = self.store.add_student(name, base_name, site, site_id)
        return self.students[name, site_id]

    def _import_written_scores(self) -> None:
        sheet = self.files.written_sheet
        saved_rows = (
            {row.get(WrittenColumn.KEY).lower(): row for row in sheet.rows} if sheet else {}
        )
        for old_key, cells in self.written_rows.items():
            key = self.answer_keys.get(old_key, f"answer:{old_key}")  # or else it was replaced
            described = (WrittenColumn.STUDENT, WrittenColumn.QUESTION, WrittenColumn.ANSWER)
            self.store.add_written_answer(
                key, *(unescape_formula(cells.get(c, "")) for c in described)
            )
            for heading, cell in cells.items():
                field, value = NOTE_PREFIX + heading, unescape_formula(cell)
                if heading == WrittenColumn.POINTS:
                    field, value = heading, format_number(parse_number(cell))
                    if sheet and old_key in saved_rows:
                        with self.merger.locate_errors(sheet, saved_rows[old_key], heading):
                            max_points = parse_number(cells.get(WrittenColumn.OUT_OF, ""))
                            merge.parse_points(cell, max_points, WRITTEN_ADVICE)
                elif heading == WrittenColumn.COMMENT:
                    field = heading
                elif heading in WrittenColumn:
                    continue
                if value:
                    self.store.add_edit(key, field, value)
            self.store.add_snapshot(
                Snapshot(key, {WrittenColumn.OUT_OF: REPLACED} | cells), old_key
            )

    def _import_points(self, record: GradeRecord, row: SheetRow) -> None:
        """Store as an edit each exercise's cell that differs from what the grader wrote."""
        autograded = {**record.automatic_points, **results.parse_autograded(row)}
        for name in record.max_points:
            cell = row.get(name)
            is_unchanged = are_equal_points(parse_number(cell), autograded.get(name) or 0)
            if not cell or (
                is_unchanged and None not in (autograded.get(name), record.points[name])
            ):
                continue
            target, field = record.row.target, POINTS_PREFIX + name
            if name in record.written_scores:
                target, field = record.written_scores[name].key, WrittenColumn.POINTS
            with self.merger.locate_errors(self.sheet, row, name):
                value = merge.parse_points(cell, record.max_score, POINTS_ADVICE)
                self.store.add_edit(target, field, value)

    def _import_texts(self, record: GradeRecord, row: SheetRow, exercise_names: set[str]) -> None:
        automatic = build_automatic_cells(record)
        for heading, cell in row.cells.items():
            field, value = heading, unescape_formula(cell)
            if heading in record.max_points or is_same_text(automatic.get(heading, ""), value):
                continue
            match heading:
                case Column.STATUS if cell in GradeStatus or cell.startswith(
                    results.NOT_GRADED_PREFIX
                ):
                    continue
                case Column.FILE | Column.GROUP if record.result:
                    continue
                case Column.STUDENT_ID:
                    value = value.removesuffix(".0")
                case Column.MAX_SCORE:
                    value = format_number(parse_number(cell))
                case (
                    Column.EXERCISE_SET | Column.SCORE | Column.FEEDBACK | Column.SEED | Column.KEY
                ):
                    continue
                case _ if heading in (Column.ADJUSTMENT, Column.ADJUSTMENT_REASON, *exercise_names):
                    field = f"{NOTE_PREFIX}{heading} (note)"  # it had no effect on the total
                case _ if heading not in Column:
                    field = NOTE_PREFIX + heading
            if value:
                self.store.add_edit(record.row.target, field, value)

    def _import_score(self, record: GradeRecord, row: SheetRow) -> None:
        cell, autograded = row.get(Column.SCORE), results.parse_autograded(row)
        value = parse_number(cell)
        saved_points = [parse_number(row.get(name)) for name in record.max_points]
        totals = [record.points_sum, autograded.get(Column.SCORE)]
        if saved_points and None not in saved_points:
            totals.append(sum(filter(None, saved_points)))
        if record.result and not autograded:  # format 1
            totals.append(record.result.points if record.result.is_graded else None)
        if not cell or (value is not None and any(are_equal_points(value, t) for t in totals)):
            return
        max_total = MAX_SCORE_RATIO * record.max_score if record.max_score else None
        if value is not None and (value < 0 or value > (max_total or value)):
            raise InvalidCellError(
                f"{cell!r} is not possible out of {format_number(record.max_score)}."
            )
        text = EXCUSED if cell.upper() == EXCUSED else format_number(value) or cell
        self.store.add_edit(record.row.target, Column.SCORE, text)
        self.store.add_edit(record.row.target, SCORE_BASIS_FIELD, format_number(record.points_sum))

    def _import_uploads(self) -> None:
        files = self.files
        for key, grades in files.uploaded_grades.items():
            roster_id, _, assignment = key.partition(" ")
            for grade in grades:
                uploaded = UploadedGrade(format_number(parse_number(grade)) or grade, "", "")
                self.store.add_uploaded_grade(get_assignment_key(assignment), roster_id, uploaded)
        header = [*next(iter(files.upload_rows.values()), {})]
        headings = [
            heading for heading in header if files.upload_assignment.endswith(f" {heading}")
        ]
        if headings:
            id_heading = "ID" if "ID" in header else header[0]
            grade_heading = max(headings, key=len)
            snapshot = UploadSnapshot(
                get_assignment_key(files.upload_assignment),
                id_heading,
                grade_heading,
                files.upload_rows,
            )
            self.store.add_upload("", snapshot)

    def _write_backup(self) -> None:
        paths = self.paths
        files = [paths.grade_sheet, paths.written_sheet, paths.upload_sheet]
        files += paths.feedback_directory.glob("*")
        contents = {
            path.relative_to(paths.grade_sheet.parent).as_posix(): path.read_bytes()
            for path in files
            if path.is_file()
        }
        write_file_atomically(paths.migration_backup, build_zip(contents), private=True)
