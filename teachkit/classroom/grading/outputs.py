"""The paths of the grade store and its exports, which are all named after `--out`."""

import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class OutputPaths:
    grade_sheet: Path

    def __post_init__(self) -> None:
        if self.grade_sheet.suffix.lower() != ".csv" or self.grade_sheet.is_dir():
            raise ValueError(f"--out must name a .csv file, not {self.grade_sheet}.")

    @property
    def database(self) -> Path:
        return self.add_suffix(".db")

    @property
    def written_sheet(self) -> Path:
        return self.add_suffix("-written.csv")

    @property
    def upload_sheet(self) -> Path:
        return self.add_suffix("-gradebook.csv")

    @property
    def feedback_directory(self) -> Path:
        return self.add_suffix("-feedback")

    @property
    def feedback_zip(self) -> Path:
        return self.add_suffix("-feedback.zip")

    @property
    def claims_plot(self) -> Path:
        return self.add_suffix("-challenge.png")

    @property
    def migration_backup(self) -> Path:
        return self.add_suffix("-before-migration.zip")

    def add_suffix(self, suffix: str) -> Path:
        return self.grade_sheet.with_name(self.grade_sheet.stem + suffix)

    def is_output(self, path: Path) -> bool:
        """Return whether `path` is one of these, or a backup of one, and so not a submission."""
        pattern = (
            rf"{re.escape(self.grade_sheet.stem)}(-earlier-\d+)?(\.(?i:csv)|\.db|\.db-journal|"
            r"-(written|gradebook)\.csv|-feedback(\.zip)?|-challenge\.png|-before-migration\.zip)"
        )
        has_name = bool(re.fullmatch(pattern, path.name))
        return has_name and path.parent.resolve() == self.grade_sheet.parent.resolve()
