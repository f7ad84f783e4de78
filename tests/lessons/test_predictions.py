"""The lessons' questions: their form, and the figures that only their explanations give."""

import re
from collections import Counter

import nbformat
import numpy as np
import pytest
from prose import numbers
from pytest import approx

import teachkit as tk
from teachkit import course, questions
from teachkit.explore.lesson02.split_luck import errors
from teachkit.explore.lesson04.coefficient_paths import LAMBDAS, coefs

LESSONS = sorted(course.source().glob("*.ipynb"))[1:]
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])


def read(path):
    notebook = nbformat.read(path, 4)
    return notebook.cells, questions.in_notebook(notebook)


@every_lesson
def test_every_prediction_is_a_question_and_covers_its_explorer(path):
    cells, asked = read(path)
    for i, cell in enumerate(cells):
        assert "Predict first" not in cell.source or i in asked
        if cell.cell_type == "code" and re.search(r"tk\.explore\.", cell.source):
            assert asked[i - 1].prompt.startswith("**Predict first.**")
            assert ".cover(" in cell.source or "your_data" in cell.source  # it opens on ridge


@every_lesson
def test_a_lesson_ends_with_three_to_five_questions(path):
    cells, asked = read(path)
    start = [cell.source for cell in cells].index("## Check yourself")
    closing = [i for i in asked if i > start]
    assert 3 <= len(closing) <= 5 and closing == list(range(start + 1, len(cells) - 1))


def test_neither_its_place_nor_its_length_gives_the_right_option_away():
    asked = [question for path in LESSONS for question in read(path)[1].values()]
    tells = Counter()
    for question in asked:
        [right] = [option for option in question.options if option.right]
        by_length = sorted(question.options, key=lambda option: len(option.text))
        tells[question.options.index(right)] += 1
        tells.update(shortest=right is by_length[0], longest=right is by_length[-1])
    assert max(tells.values()) < 0.5 * len(asked)


def shown(explorer, **values):
    return numbers(explorer().at(**values).caption())


def test_a_typical_shuffle_lies_about_a_tenth_from_the_middle():
    assert errors(0.2).std() / errors(0.2).mean() == approx(0.1, abs=0.03)


def test_the_lasso_shrinks_the_useful_coefficients_too():
    free, sparse = np.abs(coefs("Lasso")[[0, abs(LAMBDAS - 0.681).argmin()], :4])
    assert (sparse < free).all()


def test_the_error_rate_hides_what_the_log_loss_shows(data_file):
    data_file("5year.arff")
    _, loss, constant, *_ = shown(tk.explore.bankruptcy_sweep)
    assert loss / constant == approx(3, abs=0.2)
    _, rate, constant, *_ = shown(tk.explore.bankruptcy_sweep, metric="error rate")
    assert rate == approx(constant, rel=0.05)


def test_more_rows_shrink_only_the_lines_variance():
    few, many = (np.array(shown(tk.explore.bias_and_variance, n=n)[:3]) for n in (15, 200))
    assert many / few == approx([1, 0.1, 1], abs=0.07)


def test_patient_a_gains_nothing_from_a_remedy_for_bias():
    for remedy in ("more features", "smaller λ", "polynomial features"):
        before, after, *_ = shown(tk.explore.clinic, remedy=remedy)
        assert after > before


def test_a_larger_search_leaks_more():
    assert shown(tk.explore.leak, candidates=20)[2] + 20 < shown(tk.explore.leak)[2]


def test_the_leak_opens_where_its_picture_does_not_answer_the_question():
    cells, _ = read(LESSONS[12])
    [source] = [cell.source for cell in cells if cell.source.startswith("tk.explore.leak")]
    *_, right, rows = numbers(eval(source).caption())
    assert right / rows < 0.7
