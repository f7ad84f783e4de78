"""The round trip to Blackboard, held to its documented formats. No live site is tried."""

import pytest
from submissions import get_section, read_csv

FULL, HALF, ZERO = b"04 1 2 2 3 2 4", b"04 0 0 0 3 0 4", b"04 0 0 0 0 0 0"
HOMEWORK = "HW_4 [Total Pts: 1,000 Score] |502"
GRADEBOOK = f"""\
"Last Name","First Name","Username","Student ID","Last Access","Availability","Total [Total Pts: up to 1,010 Score] |500","Quiz [Total Pts: 10 Score] |501","{HOMEWORK}"
"Lee","Ada","alee","71","2027-01-06 10:00:00","Yes","9.00","9.00","Needs Grading"
"Wu","Bo","b_wu","72","2027-01-06 10:00:00","Yes","8.00","8.00","In Progress"
"Roy","Cy","00123","73","2027-01-06 10:00:00","Yes","","",""
"Kim","Di","dkim","74","2027-01-06 10:00:00","Yes","","",""
"""  # noqa: E501
ATTEMPTS = [
    ("Ada Lee", "alee", "2027-01-05-09-00-00", FULL),
    ("Ada Lee", "alee", "2027-01-06-08-00-00", HALF),
    ("Bo Wu", "b_wu", "2027-01-05-10-00-00", FULL),
    ("Cy Roy", "00123", "2027-01-05-11-00-00", ZERO),
]


def build_download(attempts=ATTEMPTS, has_receipts=True):
    files = {}
    for name, username, time, content in attempts:
        files[f"HW_4_{username}_attempt_{time}_hw_4_2027_a.ipynb"] = content
        if has_receipts:
            files[f"HW_4_{username}_attempt_{time}.txt"] = f"Name: {name} ({username})\r\n".encode()
    return files


@pytest.mark.parametrize("has_receipts", [True, False])
def test_each_student_gets_their_last_attempt(fill_gradebook, tmp_path, has_receipts):
    for attempts in (ATTEMPTS, ATTEMPTS[:1]):  # an older download changes nothing
        rows = fill_gradebook(build_download(attempts, has_receipts), GRADEBOOK, "--column", "hw_4")
        assert len(read_csv(tmp_path / "grades.csv")) == 3
        assert {row["Username"]: row[HOMEWORK] for row in rows} == {
            "alee": "500.00",
            "b_wu": "1000.00",
            "00123": "0.00",
        }
    header = (tmp_path / "grades-gradebook.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == f'"Last Name","First Name","Username","{HOMEWORK}"'
    assert "download this column alone" in fill_gradebook.printed


def test_attempt_without_a_file_is_listed(fill_gradebook):
    files = {"HW_4_dkim_attempt_2027-01-05-09-00-00.txt": b"Name: Di Kim (dkim)\n"}
    fill_gradebook(build_download() | files, GRADEBOOK, "--column", "502")
    assert get_section(fill_gradebook.printed, "Handed in, but") == ["Kim, Di"]


def test_feedback_is_added_to_the_comments(fill_gradebook):
    gradebook = (
        f'Username,"{HOMEWORK}",Grading Notes,Notes Format,Feedback to Learner,Feedback Format\n'
    )
    rows = fill_gradebook(
        build_download(), gradebook + "alee,,private,SMART_TEXT,Well done.,HTML\n"
    )
    assert rows[0]["Grading Notes"] == "private"
    feedback = rows[0]["Feedback to Learner"]
    assert feedback.startswith("Well done.") and "04-ridge: 3 of 3" in feedback
    resubmission = build_download([("Ada Lee", "alee", "2027-01-07-08-00-00", ZERO)])
    rows = fill_gradebook(
        resubmission, gradebook + f'alee,Needs Grading(500.00),,,"{feedback} See me.",HTML\n'
    )
    feedback = rows[0]["Feedback to Learner"]
    assert (
        rows[0][HOMEWORK] == "0.00"
        and feedback.startswith("Well done.")
        and feedback.endswith("See me.")
    )
    assert feedback.count("04-ridge") == 1 and "04-ridge: 0 of 3" in feedback


def test_column_that_is_not_in_points_is_refused(fill_gradebook):
    with pytest.raises(SystemExit, match="shown as Letter"):
        fill_gradebook(
            build_download(), GRADEBOOK.replace("1,000 Score", "1,000 Letter"), "--column", "502"
        )
