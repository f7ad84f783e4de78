"""Random interleavings of everything an instructor does, against a plain model of the grades.

TEACHKIT_SEEDS=200 tries more sequences.
"""

import os
import random
import signal
from dataclasses import dataclass, field

import fake_grader
import pytest
from spreadsheets import SPREADSHEETS, read_rows
from submissions import read_csv, read_feedback, write

STEP_COUNT = 30
IDS = {"ada": "101", "bo": "102", "00123": "123456789012345678", "123": "123456789012345679"}
MAX_POINTS = [1, 2, 2, 3, 2, 4]
GRADEBOOK = "Student,ID,Section,HW (1)\nPoints Possible,,,34\n" + "".join(
    f"{name},{user_id},A,\n" for name, user_id in IDS.items()
)
VALUES = {  # what may be typed into each column; no total can be a sum of points
    "grades.csv": {
        "04-ridge": ["0.5", "1.5", ""],
        "04-why": ["0", "1", "2.5", ""],
        "score": ["3.123", "8.777", ""],
        "adjustment": ["+1", "-2", "-10%", ""],
        "remark": ["see me", 'a, "b"', ""],
    },
    "grades-written.csv": {"points": ["0", "1", "2.5", ""], "comment": ["Good.", "-1: vague", ""]},
}


@dataclass
class Version:
    points: list
    answer: str
    is_corrected: bool = False  # it was last graded with the corrected check


@dataclass
class SheetCopy:
    name: str
    rows: list
    manual_values: dict  # the model's, when the copy was made
    answers: dict  # each student's, likewise
    edits: dict = field(default_factory=dict)


class Simulation:
    def __init__(self, directory, seed, executed):
        self.directory, self.rng, self.executed = directory, random.Random(seed), executed
        self.batches = {}  # the versions in each directory, by student
        self.latest = {}
        self.manual_values = {}  # by (student, column), or (student, answer, column)
        self.copies = []
        write(directory, {"book.csv": GRADEBOOK.encode()})
        self.run_command(*self.submit(list(IDS), "class"), "--gradebook", "book.csv")

    def run_command(self, *arguments):
        return fake_grader.run_command(self.directory, *arguments)

    def submit(self, students, name=""):
        name = name or f"resubmissions {len(self.batches)}"
        self.batches[name] = {}
        for student in students:
            points = [self.rng.choice([0, limit]) for limit in MAX_POINTS]
            version = Version(points, self.rng.choice(["Noise.", "=Bias."]))
            content = f"04 {' '.join(map(str, points))}|{version.answer}#{name}"
            write(self.directory / name, {f"{student}.ipynb": content.encode()})
            self.batches[name][student] = self.latest[student] = version
        return [name]

    def regrade(self, name):
        is_corrected = self.rng.random() < 0.5
        for version in self.batches[name].values():
            version.is_corrected = is_corrected
        seed = self.rng.choice([[], ["--seed", self.rng.randrange(9)]])
        return [name, "--seconds", 20 if is_corrected else 10, *seed]

    def choose_command(self):
        kind = self.rng.choice(["add up", "resubmit", "regrade"])
        if kind == "resubmit":
            return self.submit(self.rng.sample(list(IDS), self.rng.choice([1, 2])))
        return self.regrade(self.rng.choice(list(self.batches))) if kind == "regrade" else []

    def copy_sheet(self):
        name = self.rng.choice(list(VALUES))
        rows = read_rows(self.directory / name)
        if name == "grades.csv" and "remark" not in rows[0]:
            rows = [[*row, "" if index else "remark"] for index, row in enumerate(rows)]
        answers = {student: version.answer for student, version in self.latest.items()}
        self.copies.append(SheetCopy(name, rows, dict(self.manual_values), answers))

    def edit_copy(self):
        """Type into one of the copies, however old, and return it."""
        if not self.copies or self.rng.random() < 0.4:
            self.copy_sheet()
        copy = self.copies.pop(self.rng.randrange(len(self.copies)))
        header = copy.rows[0]
        rows = [row for row in copy.rows[1:] if "replaced" not in row]
        for row in self.rng.sample(rows, 3):
            student, column = row[header.index("student")], self.rng.choice(list(VALUES[copy.name]))
            if column == "score" and row[header.index("adjustment")]:
                continue  # refused, as another test shows
            key = (student, column)
            if column in ("04-why", "points", "comment"):
                key = (student, copy.answers[student], column.replace("04-why", "points"))
            row[header.index(column)] = value = self.rng.choice(VALUES[copy.name][column])
            if value != copy.manual_values.get(key, ""):
                copy.edits[key] = value
        if self.rng.random() < 0.2:  # an assistant keeps only their own rows
            edited = {key[0] for key in copy.edits}
            copy.rows = [header, *(row for row in rows if row[header.index("student")] in edited)]
        return copy

    def has_conflict(self, copy):
        return any(
            self.manual_values.get(key, "") not in (value, copy.manual_values.get(key, ""))
            for key, value in copy.edits.items()
        )

    def save_copy(self, copy):
        partial = self.directory / ".saving"
        partial.write_bytes(self.rng.choice(SPREADSHEETS)(copy.rows))
        partial.replace(self.directory / copy.name)
        if not self.has_conflict(copy):
            self.manual_values |= copy.edits

    def run_step(self):
        kind = self.rng.choice(["plain", "plain", "during a run", "concurrent", "killed"])
        if self.rng.random() < 0.5:
            self.copy_sheet()
        copy = self.edit_copy()
        if self.has_conflict(copy):
            self.save_copy(copy)
            with pytest.raises(SystemExit, match=rf"{copy.name}, row \d+, column .* conflicts"):
                self.run_command()
            (self.directory / copy.name).unlink()
            self.run_command()
        elif kind == "during a run":

            def save_then_grade(read, settings):
                self.save_copy(copy)
                return fake_grader.grade_file(read, settings)

            self.executed.side_effect = save_then_grade
            self.run_command(*self.submit(self.rng.sample(list(IDS), 1)))
            self.executed.side_effect = fake_grader.grade_file
        elif kind == "concurrent":
            self.save_copy(copy)
            first, second = self.rng.sample(list(IDS), 2)
            commands = [
                self.regrade(self.rng.choice(list(self.batches))),
                self.submit([first]),
                self.submit([second]),
            ]
            processes = [fake_grader.start_process(self.directory, *each) for each in commands]
            assert [*map(fake_grader.wait_for_exit, processes)] == [0, 0, 0]
        else:
            self.save_copy(copy)
            command = self.choose_command()
            for _ in range(2) if kind == "killed" else ():
                process = fake_grader.start_process(
                    self.directory, *command, kill_after=self.rng.randint(1, 18)
                )
                assert fake_grader.wait_for_exit(process) in (0, -signal.SIGKILL)
            self.run_command(*command)

    def compute_score(self, student):
        version, manual = self.latest[student], self.manual_values
        points = [1 if version.is_corrected else version.points[0], *version.points[1:]]
        points[3] = float(manual.get((student, "04-ridge")) or points[3])
        written = manual.get((student, version.answer, "points"))
        total = manual.get((student, "score")) or (written and str(sum(points) + float(written)))
        if not total:
            return None
        adjustment = manual.get((student, "adjustment"))
        total = float(total)
        return max(0, total * 0.9 if adjustment == "-10%" else total + float(adjustment or 0))

    def check_exports(self):
        rows = read_csv(self.directory / "grades.csv")
        assert sorted(row["student"] for row in rows) == sorted(IDS)
        uploaded = {
            row["ID"]: row["HW (1)"] for row in read_csv(self.directory / "grades-gradebook.csv")
        }
        comments = {
            row["student"]: row["comment"].removeprefix("'")
            for row in read_csv(self.directory / "grades-written.csv")
            if row["out_of"] != "replaced"
        }
        for row in rows:
            student, score = row["student"], self.compute_score(row["student"])
            assert row.get("remark", "") == self.manual_values.get((student, "remark"), "")
            answer = self.latest[student].answer
            assert comments[student] == self.manual_values.get((student, answer, "comment"), "")
            if score is None:
                assert row["score"] == "" and IDS[student] not in uploaded
            else:
                assert float(row["score"]) == pytest.approx(score, abs=0.006)
                assert float(uploaded[IDS[student]]) == pytest.approx(2 * score, abs=0.02)
                assert f"In all: {row['score']} of 17" in read_feedback(self.directory, student)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEACHKIT_SEEDS", 3))))
def test_store_agrees_with_the_model_after_every_step(tmp_path, fake_execution, seed):
    simulation = Simulation(tmp_path, seed, fake_execution)
    for _ in range(STEP_COUNT):
        simulation.run_step()
        simulation.check_exports()
