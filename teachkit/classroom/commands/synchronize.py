"""Merging the saved sheets into the store, and writing every export from it."""

from dataclasses import dataclass, replace
from pathlib import Path

from teachkit.classroom.commands.challenges import export_challenges
from teachkit.classroom.commands.workspace import Download, Workspace
from teachkit.classroom.grading.csv_io.grade_export import export_grade_sheet
from teachkit.classroom.grading.csv_io.grade_import import GradeSheetImporter, parse_grade_sheet
from teachkit.classroom.grading.csv_io.merge import SheetMerger
from teachkit.classroom.grading.csv_io.written_sheet import (
    export_written_sheet,
    merge_written_sheet,
    parse_written_sheet,
)
from teachkit.classroom.grading.feedback import render_feedback, write_feedback_pages
from teachkit.classroom.grading.records import Column, GradeRecord, StoredGradebook
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.grading.summary import Sections
from teachkit.classroom.grading.totals import RecordBuilder
from teachkit.classroom.lms.export import GradebookExport
from teachkit.classroom.lms.sites import parse_gradebook
from teachkit.classroom.lms.upload_edits import merge_upload_sheet
from teachkit.classroom.sheets import Sheet, read_file
from teachkit.files import write_file_atomically

MAX_MERGE_COUNT = 20  # a sheet that is saved during its export is merged again


@dataclass(frozen=True)
class SheetExport:
    records: list[GradeRecord]
    gradebook_export: GradebookExport | None
    sections: Sections


def synchronize_sheets(store: GradeStore, workspace: Workspace) -> SheetExport:
    """Merge and rewrite the sheets. With `workspace.download`, that includes the gradebook file.

    The store commits first, so an interruption leaves sheets that it can merge again.
    """
    paths = workspace.paths
    for _ in range(MAX_MERGE_COUNT):
        saved = {
            path: read_file(path)
            for path in (paths.grade_sheet, paths.written_sheet, paths.upload_sheet)
        }
        export, contents = _merge_and_export(store, workspace, saved)
        store.commit()
        if all(
            _replace_if_unchanged(path, saved[path], content) for path, content in contents.items()
        ):
            return export
    raise ValueError(f"{paths.grade_sheet} or a sheet beside it keeps changing. Run this again.")


def export_everything(
    store: GradeStore, workspace: Workspace, graded_set_names: set[str]
) -> tuple[list[GradeRecord], Sections]:
    """Write the sheets, the feedback and the plot. `graded_set_names` is empty when adding up."""
    paths, deferred_error = workspace.paths, None
    try:
        workspace = _resolve_gradebook(store, workspace, graded_set_names)
    except ValueError as error:  # the other exports do not depend on it
        workspace, deferred_error = replace(workspace, download=None), error
    export = synchronize_sheets(store, workspace)
    records, sections = export.records, dict(export.sections)

    pages = {record.row.page_name: render_feedback(record) for record in records if record.result}
    pages, renamed = write_feedback_pages(store, paths.feedback_directory, pages)
    sections["Feedback that was edited by hand, and whose grade has changed since"] = [
        *map(str, renamed)
    ]
    matches = export.gradebook_export.matches if export.gradebook_export else {}
    sections |= export_challenges(
        store, records, {*workspace.set_names} or graded_set_names, matches, paths
    )
    if export.gradebook_export:
        content = export.gradebook_export.build_feedback_zip(pages, paths)
        write_file_atomically(paths.feedback_zip, content, private=True)
        sections |= export.gradebook_export.sections
    if deferred_error:
        raise deferred_error
    return records, sections


def _resolve_gradebook(
    store: GradeStore, workspace: Workspace, graded_set_names: set[str]
) -> Workspace:
    """Return `workspace` with the gradebook to fill in, by default the last one, and its sets."""
    if not workspace.download:
        if not (stored := store.get_gradebook(workspace.set_names or graded_set_names)):
            return workspace
        gradebook = parse_gradebook(Path(stored.path), stored.content, stored.grade_heading)
        return replace(
            workspace, download=Download(gradebook, stored.content), set_names=stored.set_names
        )
    set_names = workspace.set_names or tuple(
        sorted({row.set_name for row in store.list_rows()} - {""})
    )
    if len(set_names) > 1 and not workspace.set_names:
        raise ValueError(
            f"the gradebook is not filled in, as {workspace.paths.grade_sheet} holds sets "
            f"{' and '.join(set_names)}. Say which counts, as in --set {set_names[-1]}."
        )
    return replace(workspace, set_names=set_names)


def _merge_and_export(
    store: GradeStore, workspace: Workspace, saved: dict[Path, bytes | None]
) -> tuple[SheetExport, dict[Path, bytes]]:
    paths, download = workspace.paths, workspace.download
    merger, builder = SheetMerger(store), RecordBuilder(store, workspace.registry)
    sections: Sections = {}
    if written_sheet := parse_written_sheet(paths.written_sheet, saved[paths.written_sheet]):
        merge_written_sheet(
            merger, written_sheet, {row.student.name for row in builder.rows if row.student}
        )
    if grade_sheet := _parse_grade_sheet(paths.grade_sheet, saved[paths.grade_sheet], builder):
        GradeSheetImporter(merger, builder, grade_sheet).merge_rows()
    if download:
        heading = f"Outdated in {paths.upload_sheet}, and ignored. To restore one, type its `score`"
        sections[heading] = merge_upload_sheet(
            merger, paths.upload_sheet, saved[paths.upload_sheet], download.gradebook
        )
    merger.raise_errors()

    builder = RecordBuilder(store, workspace.registry)
    records, contents, gradebook_export = builder.build_records(), {}, None
    if download:
        gradebook, set_names = download.gradebook, workspace.set_names
        path = str(gradebook.sheet.path)
        store.add_gradebook(
            StoredGradebook(path, download.content, gradebook.grade_heading, set_names)
        )
        gradebook_export = GradebookExport(
            store, gradebook, compute_hash(download.content), set_names
        )
        records = gradebook_export.match_records(records)
        contents[paths.upload_sheet] = gradebook_export.build_upload_sheet(records, builder)
    if records or grade_sheet:
        contents[paths.grade_sheet] = export_grade_sheet(store, records, grade_sheet)
    if content := export_written_sheet(store, records, written_sheet):
        contents[paths.written_sheet] = content
    return SheetExport(records, gradebook_export, sections), contents


def _parse_grade_sheet(path: Path, content: bytes | None, builder: RecordBuilder) -> Sheet | None:
    if not content or not content.strip():
        return None
    if sheet := parse_grade_sheet(path, content, builder.list_exercise_names()):
        return sheet
    raise ValueError(
        f"{path} has lost its header with `{Column.KEY}`. Put it back, or delete the file."
    )


def _replace_if_unchanged(path: Path, saved: bytes | None, content: bytes) -> bool:
    """Write `content`, unless someone has saved the file since it was read as `saved`."""
    if content == saved:
        return read_file(path) == saved
    try:
        return write_file_atomically(
            path, content, private=True, precondition=lambda: read_file(path) == saved
        )
    except PermissionError:
        raise ValueError(
            f"{path} cannot be written. If a spreadsheet has it open, close it. The grades are "
            "stored: run `teachkit grade` without a path to export them."
        ) from None
