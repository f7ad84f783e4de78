"""`teachkit grade`: discover, identify, execute, evaluate, store and export."""

import secrets
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from teachkit.classroom.commands.batch import BatchRunner, Job
from teachkit.classroom.commands.synchronize import export_everything, synchronize_sheets
from teachkit.classroom.commands.workspace import Workspace
from teachkit.classroom.execution import sandboxes
from teachkit.classroom.execution.process import ExecutionSettings
from teachkit.classroom.grading import summary
from teachkit.classroom.grading.cache import InputHasher
from teachkit.classroom.grading.records import GradeRecord, StoredResult
from teachkit.classroom.grading.registration import hash_file, register_submissions
from teachkit.classroom.grading.row_assignment import assign_default_set, assign_result_to_row
from teachkit.classroom.grading.similarity import list_equal_answers
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.grading.summary import Sections
from teachkit.classroom.lms.sites import parse_site_files
from teachkit.classroom.paths import is_system_file
from teachkit.classroom.submissions.discovery import discover_files
from teachkit.classroom.submissions.layout import Layout
from teachkit.classroom.submissions.names import StudentIndex
from teachkit.classroom.submissions.ownership import assign_owners
from teachkit.notices import count


@dataclass(frozen=True)
class GradeOptions:
    path: Path  # a directory, a zip or a notebook
    seed: int | None = (
        None  # by default a submission keeps its own, and a new one gets a random one
    )
    timeout_seconds: float = 10
    worker_count: int | None = None
    is_sandboxed: bool = True
    layout: Layout | None = None

    def __post_init__(self) -> None:
        is_valid_count = self.worker_count is None or self.worker_count > 0
        if not (0 <= (self.seed or 0) < 10**15 and self.timeout_seconds > 0 and is_valid_count):
            raise ValueError(
                "--seed must be from 0 to 10^15, and --seconds and --jobs more than 0."
            )


def grade_class(workspace: Workspace, options: GradeOptions) -> bool:
    """Grade the submissions at `options.path`, and print a summary. Return False if interrupted."""
    paths, new_seed = (
        workspace.paths,
        secrets.randbelow(10**9) if options.seed is None else options.seed,
    )
    with discover_files(options.path, paths.is_output) as files:
        settings = ExecutionSettings(
            workspace.registry,
            _create_sandbox(workspace, options),
            new_seed,
            options.timeout_seconds,
            workspace.set_names,
        )
        with workspace.open_store() as store:  # so that a fault in a sheet shows before the wait
            before = synchronize_sheets(store, replace(workspace, download=None)).records
            index = _build_student_index(store, before, workspace)
        submitted, ignored = assign_owners(
            files, options.path, paths.grade_sheet.parent, index, options.layout, parse_site_files
        )
        if not submitted:
            raise ValueError(f"there are no submissions in {options.path}.")
        hashes, hasher = {file: hash_file(file) for file in submitted}, InputHasher(settings)
        entries = workspace.download.gradebook.entries if workspace.download else []
        with workspace.open_store() as store:
            registrations = register_submissions(store, hashes, new_seed, {e.name for e in entries})
            jobs = []
            for registration in registrations:
                results = store.list_latest_results(registration.submission)
                stored_seed = results[0].seed if results else registration.submission.seed
                if not hasher.is_current(
                    results, seed := stored_seed if options.seed is None else options.seed
                ):
                    jobs.append(Job(registration, seed))
        runner = BatchRunner(workspace, settings, hasher)
        is_complete = runner.run_jobs(jobs, options.worker_count)

    with workspace.open_store() as store:
        results = [r for each in registrations for r in store.list_latest_results(each.submission)]
        superseded = [
            each
            for each in results
            if not assign_result_to_row(store, each, runner.default_set_name)
        ]
        graded_set_names = {each.result.set_name for each in results} - {""}
        submission_ids = {each.submission.id for each in registrations}
        assign_default_set(store, submission_ids, {*workspace.set_names} or graded_set_names)
        store.commit()
        records, export_sections = export_everything(store, workspace, graded_set_names)
        store_sections = _summarize_store(store, records, workspace)

    registered = {each.file for each in registrations}
    ignored += [f"{file.path} (a duplicate)" for file in submitted if file not in registered]
    sections = _summarize_run(results, records, ignored, workspace) | summary.summarize_changes(
        before, records
    )
    sections["Handed in again since. The later submission counts"] = [
        *{each.submission.path: None for each in superseded}
    ]
    print(summary.format_summary(sections | store_sections))
    graded_count = len({each.submission for each in results if each.result.is_graded})
    unchanged = (
        f" {len(registrations) - len(jobs)} were unchanged, and not run again."
        if len(jobs) < len(registrations)
        else ""
    )
    print(f"Graded {graded_count} of {count(len(registrations), 'submission')}.{unchanged}")
    seeds = {each.seed for each in results}
    repetition = f" To repeat these grades: --seed {seeds.pop()}" if len(seeds) == 1 else ""
    print(
        f"Wrote {paths.database}, {paths.grade_sheet} and {paths.feedback_directory}." + repetition
    )
    _print_sections(export_sections | _summarize_pending(records, workspace))
    return is_complete


def add_up(workspace: Workspace) -> None:
    """Run nothing, but merge the edits in the sheets, and export everything again."""
    paths = workspace.paths
    if not (paths.database.is_file() or paths.grade_sheet.is_file()):
        raise ValueError(
            f"name the directory or zip to grade. There is no {paths.grade_sheet} to add up yet."
        )
    with workspace.open_store() as store:
        if not store.list_rows():
            raise ValueError(f"{paths.grade_sheet} holds no grades.")
        records, sections = export_everything(store, workspace, set())
        store_sections = _summarize_store(store, records, workspace)
    print(f"Added up {paths.grade_sheet}.")
    _print_sections(store_sections | sections | _summarize_pending(records, workspace))


def _create_sandbox(workspace: Workspace, options: GradeOptions) -> sandboxes.Sandbox:
    if not options.is_sandboxed:
        return sandboxes.Sandbox()
    private_paths = [options.path, workspace.paths.grade_sheet]
    private_paths += [workspace.download.gradebook.sheet.path] if workspace.download else []
    for assignment in workspace.registry.assignments.values():
        private_paths += assignment.source_paths
    return sandboxes.create_bubblewrap_sandbox(private_paths)


def _build_student_index(
    store: GradeStore, records: list[GradeRecord], workspace: Workspace
) -> StudentIndex:
    index = StudentIndex(
        ids={record.student_id for record in records},
        paths={submission.path for submission in store.list_submissions()},
        notebook_names={each.notebook_name for each in workspace.registry.assignments.values()},
    )
    # Release 0.1.0 could take a section's directory for a student, who then has several rows.
    row_counts = Counter(
        (record.name, record.student_id, record.row.set_name) for record in records
    )
    for (name, _, _), row_count in row_counts.items():
        if row_count == 1:
            index.add_name(name)
    for entry in workspace.download.gradebook.entries if workspace.download else []:
        index.ids.add(entry.id)
        index.add_name(entry.name)
    return index


def _summarize_run(
    results: list[StoredResult],
    records: list[GradeRecord],
    ignored: list[str],
    workspace: Workspace,
) -> Sections:
    set_results = [each.result for each in results]
    names = {record.row.student.key: record.name for record in records if record.row.student}
    system_files = ", ".join(filter(is_system_file, ignored))
    faults = {
        f"{c.exercise_name}: {c.message}" for r in set_results for c in r.checks if c.is_faulty
    }
    return summary.summarize_difficulty(set_results) | {
        "Equal answers, which cost no points": list_equal_answers(
            records, set_results, workspace.registry
        ),
        "Ignored": [
            *(path for path in ignored if not is_system_file(path)),
            *filter(None, [system_files]),
        ],
        "Graded below what their notebook showed": [
            f"{names.get(each.submission.student_key)}: {' '.join(each.result.shortfall)[:300]}"
            for each in results
            if each.result.shortfall
        ],
        "Not graded. Any earlier score stands": [
            f"{each.submission.path}: {each.result.status_text}"
            for each in results
            if not each.result.is_graded
        ],
        "Faulty checks. Nobody lost points: fix them, and grade again": sorted(faults)[:10],
    }


def _summarize_store(
    store: GradeStore, records: list[GradeRecord], workspace: Workspace
) -> Sections:
    unexecuted = [submission.location for submission in store.list_unexecuted_submissions()]
    heading = "Not run yet. Unless another run is under way, grade these files again"
    return summary.summarize_records(records, workspace.registry) | {heading: unexecuted}


def _summarize_pending(records: list[GradeRecord], workspace: Workspace) -> Sections:
    if not (
        pending_count := sum(record.is_pending and not record.is_withdrawn for record in records)
    ):
        return {}
    return {
        "To be marked": [
            f"No score yet for {count(pending_count, 'submission')}. Fill in `points` in "
            f"{workspace.paths.written_sheet}, then run this command again without their path."
        ]
    }


def _print_sections(sections: Sections) -> None:
    if text := summary.format_summary(sections):
        print(text)
