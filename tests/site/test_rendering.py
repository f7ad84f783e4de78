"""A page shows what JupyterLab shows, or the build names the cell. JupyterLab is the reference."""

import base64
import io
import random

import pytest
from host import address, hosted
from lab import Lab
from nbformat.v4 import new_markdown_cell
from PIL import Image
from playwright.sync_api import expect

from teachkit.classroom.site.builder import SiteOptions, build_site
from tests.site.practicing import write_notebook

USES_MACRO = "Then $x \\in \\R^2$."
MARKDOWN = [
    "$$y = [a + b](c-d)$$ and $E[g](x)$",
    "$$\\begin{aligned} a &= b \\\\ c &= d \\end{aligned}$$",
    "So\n\\begin{align}a_1 &= b_2 * c\\\\ c_3 &= d * e\\end{align}\nholds.",
    "$\\newcommand{\\R}{\\mathbb{R}}$ defines it.",
    USES_MACRO,
    "A 2$\\times$2 table costs \\\\$40, or \\\\$50.",
    "It costs $5 or $6.",
    "One price: $5.\n\nAnother: $6.",
    "<div>Inside, $a_i < b_i$ and **not bold**.</div>",
    "% This line is text.\n\n:::{note}\nSo is this.\n:::\n\n(label)=\n{ref}`this`",
    'In prose, src="a.png" and href="b.html" are words.',
    "`$a$ [code](x.md)` and\n\n```python\nx = '$b$'  # <b>\n```\n\n    indented $c$",
    "| a | b |\n|---|--:|\n| $\\vert x \\vert$ | ~~old~~ *new* |",
    "1. one\n   - nested\n\n     more\n2. two\n\n> quoted\nlazily",
    "Setext\n------\n\n### With `code` and $\\lambda$\n\n# Another title",
    "snake_case_name, 2*3*4, a<b, AT&T, &copy; and \\*stars\\*",
    "<details><summary>Folded</summary>\n\n**Inside** $z$\n\n</details>",
    "Before <script>document.title = 1</script><!-- hidden --> after",
    "\\\\(a + b\\\\) and \\\\[c + d\\\\], but \\(e\\)",
    "$\\text{if } x_{*} > 0, y_{*}$ and $\\color{red}{\\boldsymbol\\theta} \\tag{1}$",
    "![a](attachment:my%20plot.png) <img src=p.png> ![x][ref] ![g](<an image.gif>)\n\n[ref]: p.png",
]
CODE = [
    "from IPython.display import *\nMarkdown('**bold** $a_1 * b_2$')",
    "Math(r'\\frac{a}{b}')",
    "Latex(r'Sum: $\\sum_i x_i$')",
    "HTML('<table><tr><td>$x$</td></tr></table>')",
    "Image(url='p.png')",
    "Image('an image.gif')",
    "print('<b>$x$</b> \\x1b[31mred\\x1b[0m')",
]
TOKENS = [
    "$",
    "$$",
    "*",
    "**",
    "_",
    "`",
    "[a]",
    "x",
    "y_1",
    " ",
    " ",
    "\n",
    "\n\n",
    "- ",
    "> ",
    "~~",
]
# The content without white space, by the marker before it: text, structure, MathML and images.
READ_CASES = """(selector) => {
    const tags = "strong, em, del, li, td, th, blockquote, h1, h2, h3, summary";
    const skipped = "script, style, mjx-math, .jp-InternalAnchorLink, .tk-links, annotation";
    const read = (node) => {
        if (node.nodeType === Node.TEXT_NODE) return node.data;
        if (node.nodeType !== Node.ELEMENT_NODE || node.matches(skipped)) return "";
        if (node.matches("img")) return `<img ${node.naturalWidth}>`;
        const text = [...node.childNodes].map(read).join("");
        return node.matches(`${tags}, math, mtr, mfrac, msub, msup`)
            ? `<${node.localName}>${text}</>` : text;
    };
    const text = [...document.querySelectorAll(selector)].map(read).join("");
    return text.replace(/[\\s\\u2061-\\u2064]/g, "").split("MARKER").slice(1);
}"""


def encode_image(image_format):
    Image.new("RGB", (7, 5)).save(buffer := io.BytesIO(), image_format)
    return buffer.getvalue()


def build_corpus():
    rng = random.Random(0)
    generated = ["a " + "".join(rng.choices(TOKENS, k=12)) for _ in range(40)]
    attachments = {"my%20plot.png": {"image/png": base64.b64encode(encode_image("png")).decode()}}
    cells = [new_markdown_cell(source, attachments=attachments) for source in MARKDOWN]
    return [*cells, *map(new_markdown_cell, generated), *CODE]


@pytest.fixture
def lab(browser, tmp_path):
    yield (lab := Lab(tmp_path))
    lab.stop()


def test_pages_match_jupyterlab(own_cache, browser, lab, visit, tmp_path):
    corpus = build_corpus()
    cells = [each for cell in corpus for each in (new_markdown_cell("MARKER"), cell)]
    lessons = write_notebook(lab.folder / "corpus" / "a.ipynb", *cells).parent
    (lessons / "p.png").write_bytes(encode_image("png"))
    (lessons / "an image.gif").write_bytes(encode_image("gif"))
    messages = build_site(tmp_path / "site", lessons, SiteOptions())
    named = [i for i in range(len(corpus)) if any(f"cell {2 * i + 2}:" in m for m in messages)]
    assert all(len(MARKDOWN) <= i < len(corpus) - len(CODE) for i in named), messages
    with hosted(tmp_path / "site") as port:
        page = visit(address(port, "a.html"), height=12_000)
        page.wait_for_load_state("networkidle")
        actual = page.evaluate(READ_CASES, "article")
    assert sum(each.count("<img7>") for each in actual) == 6 and len(named) < 5

    notebook = lab.open(browser, name="corpus/a.ipynb", height=12_000)
    notebook.run_all()
    expect(notebook.page.locator(".jp-OutputArea-output math")).to_have_count(4)
    # JupyterLab typesets cells in no fixed order, so the one that uses a macro is rendered again.
    source = f"({notebook.PANEL}).model.cells.get({2 * MARKDOWN.index(USES_MACRO) + 1}).sharedModel"
    notebook.page.evaluate(f"{source}.source += ' '")
    for _ in range(100):
        selector = ".jp-MarkdownOutput, .jp-CodeCell .cm-content, .jp-OutputArea-output"
        pairs = enumerate(zip(actual, notebook.page.evaluate(READ_CASES, selector), strict=True))
        differences = [(corpus[i], a, b) for i, (a, b) in pairs if a != b and i not in named]
        if not differences:
            break
        notebook.page.wait_for_timeout(200)
    assert not differences


@pytest.fixture(scope="module")
def built(own_cache, tmp_path_factory):
    root = tmp_path_factory.mktemp("odd")
    item = "A long item, which goes on and on about the error on rows that the model has not seen. "
    markdown = [
        "# One <script>alert(1)</script>`<script>`",
        "![A dot](p.png)",
        "The mean is\n$$\\bar x$$",
        "\\begin{align}a &= b\\end{align}",
        "# Two\n\n" + "\n".join([f"- {item * 3}"] * 4),
        "$\\nosuchmacro$ ![gone](gone.png)",
        "$$" + " + ".join(["abc"] * 25) + "$$",
    ]
    code = [
        "from IPython.display import SVG\nSVG('<svg><circle r=\"9\"/></svg>')",
        "import ipywidgets\nipywidgets.interact(lambda x: x, x=3);",
        "display({'application/vnd.plotly.v1+json': {}}, raw=True)",
        "print(open('../data.txt').read())",
    ]
    write_notebook(root / "lessons/a.ipynb", *map(new_markdown_cell, markdown), *code)
    (root / "lessons/p.png").write_bytes(encode_image("png"))
    (root / "data.txt").write_text("first")
    messages = build_site(root / "site", root / "lessons", SiteOptions())
    with hosted(root / "site") as port:
        yield root, port, "\n".join(messages)


def test_what_cannot_be_shown_is_named(built, visit):
    _, port, messages = built
    assert "cell 6: a formula has an error" in messages and "cell 6: gone.png is not" in messages
    assert "cell 10: an output of type application/vnd.plotly" in messages
    page = visit(address(port, "a.html"), width=390)
    expect(page.locator(".tk-needs-python")).to_contain_text("download the notebook")
    assert page.locator(".tk-formula").last.evaluate("(e) => e.scrollWidth > e.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.goto(address(port, "index.html"))
    assert page.locator(".tk-course td:first-child a").all_inner_texts() == ["One <script>"]


def test_each_figure_and_formula_gets_a_slide_that_fits(built, visit):
    page = visit(address(built[1], "slides/a.html"))
    expect(page.locator(".reveal.ready")).to_have_count(1)
    assert page.locator(".tk-figure-slide img").count() == 2
    assert page.locator("section.tk-formula-slide").count() == 3
    assert page.locator(".tk-list-slide .tk-body li").count() == 4
    assert page.evaluate("""Reveal.getSlides().every((slide, index) => {
        Reveal.slide(index);
        const body = slide.querySelector(".tk-body");
        return body.scrollHeight <= body.clientHeight + 1;
    })""")


def test_a_rebuild_follows_a_file_outside_the_lessons(built):
    root = built[0]
    (root / "data.txt").write_text("other")
    build_site(root / "site", root / "lessons", SiteOptions())
    assert "\nother</pre>" in (root / "site/a.html").read_text("utf-8")
