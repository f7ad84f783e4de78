"""What spreadsheets do to a CSV file that is opened and saved."""

import csv
import io
import re


def reformat_cell(cell, decimal_mark="."):
    """Read numbers as Excel does, and write them in its general format."""
    if re.fullmatch(r"[+-]?[\d.]+%", cell):
        return f"{float(cell[:-1]):.2f}%".replace(".", decimal_mark)
    if not re.fullmatch(r"[+-]?\d+(\.\d+)?", cell):
        return cell
    value = float(cell)
    text = f"{value:.5E}" if value >= 1e11 or 0 < value < 1e-5 else f"{value:.11g}"
    return re.sub(r"\.?0+E", "E", text).replace(".", decimal_mark)


def save_as_excel(rows):
    return write_rows([[reformat_cell(cell) for cell in row] for row in rows])


def save_as_german_excel(rows):
    return write_rows([[reformat_cell(cell, ",") for cell in row] for row in rows], delimiter=";")


def save_as_google_sheets(rows):
    """It drops the apostrophe before a formula, and writes no byte-order mark."""
    cells = [[reformat_cell(cell.removeprefix("'")) for cell in row] for row in rows]
    return write_rows(cells, encoding="utf-8", lineterminator="\n")


def save_rearranged(rows):
    """Add a title and empty rows, sort the rows, reverse the columns, and capitalize the header."""
    header, *body = [row[::-1] for row in rows]
    header = [
        cell.upper() if "_" in cell or cell in ("score", "points") else cell for cell in header
    ]
    return write_rows([["Week 4"], [], header, *sorted(body), [""] * len(header)], delimiter="\t")


def write_rows(rows, encoding="utf-8-sig", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def read_rows(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


SPREADSHEETS = [
    write_rows,
    save_as_excel,
    save_as_german_excel,
    save_as_google_sheets,
    save_rearranged,
]
