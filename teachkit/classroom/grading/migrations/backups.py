"""Finding resubmissions in the copies that format 2 made of the grade sheet before each run."""

import itertools
from collections.abc import Collection

from teachkit.classroom.grading.csv_io.grade_import import normalize_set_name, parse_grade_sheet
from teachkit.classroom.grading.migrations.results import parse_autograded
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.records import Column
from teachkit.classroom.sheets import Sheet, SheetRow, read_file

type RowIdentity = tuple[str, str]  # the student's name, and the set


def get_row_identity(row: SheetRow) -> RowIdentity:
    return row.get(Column.STUDENT), normalize_set_name(row.get(Column.EXERCISE_SET))


def find_resubmitted_rows(
    paths: OutputPaths, sheet: Sheet, written_names: Collection[str]
) -> set[RowIdentity]:
    """Return the rows whose result was last replaced in a run of a minority of the class."""

    def summarize_results(version: Sheet) -> dict[RowIdentity, object]:
        ignored = {Column.SCORE, *written_names}
        return {
            get_row_identity(row): (
                row.get(Column.FILE),
                row.get(Column.SEED),
                {
                    name: value
                    for name, value in parse_autograded(row).items()
                    if name not in ignored
                },
            )
            for row in version.rows
            if row.get(Column.FEEDBACK)
        }

    versions: list[Sheet] = []
    for number in itertools.count(1):
        if not (content := read_file(path := paths.add_suffix(f"-earlier-{number}.csv"))):
            break
        try:
            versions += filter(None, [parse_grade_sheet(path, content, ())])
        except ValueError:  # a damaged copy must not block the migration
            continue
    resubmitted: set[RowIdentity] = set()
    for before, after in itertools.pairwise(map(summarize_results, [*versions, sheet])):
        changed = {row for row in before.keys() & after.keys() if before[row] != after[row]}
        resubmitted = (
            resubmitted | changed if 2 * len(changed) <= len(before) else resubmitted - changed
        )
    return resubmitted
