"""A pytest plugin: once nbval has run a lesson, its cells run again in that kernel, last to first.

Each must repeat its stored text, and the pictures of its first run.
"""

import pytest
from nbval.plugin import IPyNbCell, IPyNbFile


class Rerun(IPyNbCell):
    first: IPyNbCell

    def runtest(self):
        super().runtest()
        if self.first.test_outputs is not None and pictures(self) != pictures(self.first):
            self.raise_cell_error("Run again, this cell drew another picture.")


def pictures(item):
    return [output.data.get("image/png") for output in item.test_outputs if "data" in output]


def again(first):
    like = {"cell_num": first.cell_num, "cell": first.cell, "options": first.options}
    rerun = Rerun.from_parent(first.parent, name=f"{first.name} again", **like)
    rerun.first = first
    return rerun


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and collector.path.parent.name == "notebooks":
        # A cell that only shows an explorer neither reads nor sets a variable.
        cells = [item for item in report.result if not item.cell.source.startswith("tk.explore.")]
        report.result.extend(map(again, reversed(cells)))
    return report
