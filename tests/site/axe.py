"""axe-core's verdict on a page."""

from teachkit.classroom.site.assets import extract_package
from tests.site.cache import cached

PACKAGE = "axe-core@4"


def violations(page):
    """The serious and critical violations on a Playwright page, each as a line of text."""
    folder = cached("axe-core-4", lambda folder: extract_package(PACKAGE, ["axe.min.js"], folder))
    page.evaluate((folder / "axe.min.js").read_text("utf-8") + "; null")
    found = page.evaluate("axe.run({resultTypes: ['violations']}).then((all) => all.violations)")
    return [
        f"{rule['id']} at {node['target']}: {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
