"""Turning a rendered lesson into slides for reveal.js, with all its prose as speaker notes."""

import copy
import re
from dataclasses import dataclass, field

from bs4 import Tag

from teachkit.classroom.site.blocks import Block, BlockKind, split_long_block, split_sentences
from teachkit.classroom.site.document import Document, RenderedCell
from teachkit.classroom.site.outputs import OutputKind
from teachkit.classroom.site.renderer import highlight_code

NOTES_ONLY_PATTERN = re.compile(r"Further reading|The same in ")  # sections without slides
DISPLAYED_KINDS = (BlockKind.FORMULA, BlockKind.LIST, BlockKind.TABLE, BlockKind.FIGURE)
BOUNDARY = Block(BlockKind.OTHER, "")  # before the first block of a cell, and after its last


@dataclass
class Slide:
    """Its texts are HTML."""

    kind: str
    heading: str
    body: str
    notes: list[str] = field(default_factory=list)


def build_slides(document: Document) -> list[Slide]:
    """Return the slides. A prediction's answer follows its explorer."""
    deck, cells = _DeckBuilder(document.title_html), document.cells
    pending_answer: list[Slide] = []
    for index, cell in cells.items():
        if cell.fragment is None:
            deck.add_code(cell)
            continue
        is_experiment = not cell.question and cell.fragment.find("details")
        if is_experiment:  # things to try, while the explorer is still on screen
            deck.add_prose(cell)
        deck.slides += pending_answer
        pending_answer = [deck.add_question(cell, cells.get(index + 1))] if cell.question else []
        if not (cell.question or is_experiment):
            deck.add_prose(cell)
    deck.add_notes()
    return deck.slides + pending_answer


class _DeckBuilder:
    """Takes cells in order. Prose becomes the notes of the slide that it introduces, or follows."""

    def __init__(self, title: str) -> None:
        self.heading, self.slides = title, [Slide("title", title, "")]
        self.caption = ""  # to go above whatever is shown next
        self.pending_notes: list[str] = []  # for the next slide

    def add_slide(self, kind: str, body: str, heading: str = "") -> None:
        if not NOTES_ONLY_PATTERN.match(self.heading):
            self.slides.append(Slide(kind, heading or self.heading, body))
        self.add_notes()

    def add_notes(self, *notes: str) -> None:
        """Add `notes` to the current slide, after any pending ones."""
        self.slides[-1].notes += [*self.pending_notes, *notes]
        self.pending_notes = []

    def add_prose(self, cell: RenderedCell) -> None:
        blocks = [BOUNDARY, *cell.blocks, BOUNDARY]
        is_folded = bool(cell.fragment and cell.fragment.find("details"))
        for before, block, after in zip(blocks, blocks[1:], blocks[2:], strict=False):
            if block.kind is BlockKind.HEADING:
                self.add_notes()
                self.heading, self.caption = block.markup, ""
            elif block.kind is BlockKind.SLIDE:
                self.add_slide("idea", f"<p>{block.markup}</p>")
            elif block.kind is BlockKind.CAPTION:
                self.caption = f"<p>{block.markup}</p>"
            elif is_folded:
                self.add_notes(block.to_html().replace("<details", "<details open"))
            elif block.kind in DISPLAYED_KINDS:
                self._add_displayed(before, block, after)
            elif len(self.slides) == 1 and block.is_bold:  # the lesson's opening question
                self.slides[0].body = block.to_html()
            elif before.kind is not BlockKind.SLIDE and self._introduces_next(before, after):
                self.pending_notes.append(block.to_html())
            else:
                self.add_notes(block.to_html())

    def add_question(self, cell: RenderedCell, next_cell: RenderedCell | None) -> Slide:
        """Add the slide to vote on, after its covered explorer. Return the answer's slide."""
        if next_cell and ".cover(" in next_cell.source:
            for output in next_cell.outputs:
                if output.explorer:
                    self.add_slide(output.kind, output.to_html("to come", suffix="-covered"))
        prompt, options = _split_question(cell)
        heading = "Predict first" if cell.source.lstrip().startswith("**Predict") else self.heading
        items = "".join(f"<li>{text[3:]}</li>" for text, _ in options)
        self.add_slide("question", f'{prompt}<ol type="A">{items}</ol>', heading)
        reasons = [f"<p>{text[:2]} {explanation}</p>" for text, explanation in options]
        self.add_notes(*reasons)
        is_right = [option.right for option in cell.question.options] if cell.question else []
        text, explanation = options[is_right.index(True)]
        body = f'{prompt}<p class="tk-right">{text}</p><p>{explanation.removeprefix("✓")}</p>'
        return Slide("answer", "The answer", body, reasons)

    def add_code(self, cell: RenderedCell) -> None:
        """Add a slide for each explorer and figure, and for other output if it has a caption."""
        pictures = [output for output in cell.outputs if output.kind is not OutputKind.PRINTED]
        for output in pictures or (cell.outputs[-1:] if self.caption else []):
            self.add_slide(output.kind, self.caption + output.to_html())
            self.caption = ""
        if not pictures:
            self.add_notes(highlight_code(cell.source, "python"))

    def _introduces_next(self, before: Block, after: Block) -> bool:
        """Return whether the paragraph between two blocks is about the next slide."""
        precedes_slide = after is BOUNDARY or after.kind in (BlockKind.CAPTION, *DISPLAYED_KINDS)
        return (before is not BOUNDARY and precedes_slide) or self.slides[
            -1
        ].heading != self.heading

    def _add_displayed(self, before: Block, block: Block, after: Block) -> None:
        """Show `block` under its caption, or under the sentence that it completes."""
        above, self.caption, below = self.caption, "", ""
        if not above and before.kind is BlockKind.PARAGRAPH and not before.ends_sentence:
            above = f"<p>{split_sentences(before.markup)[-1]}</p>"
        defines_symbols = after.kind is BlockKind.PARAGRAPH and re.match(
            r"where |Here <tk-math", after.markup
        )
        if block.kind is BlockKind.FORMULA and defines_symbols:
            below = f"<p>{split_sentences(after.markup)[0]}</p>"
        for part in split_long_block(block):
            self.add_slide(block.kind, above + part + below)


def _split_question(cell: RenderedCell) -> tuple[str, list[tuple[str, str]]]:
    """Return the prompt without its bold lead-in, and each option's text and explanation."""
    fragment, options = copy.copy(cell.fragment), []
    if fragment is None:
        return "", []
    for details in fragment.find_all("details"):
        paragraphs = [each.decode_contents() for each in details.extract().select("blockquote > *")]
        summary = details.summary.decode_contents().strip() if details.summary else ""
        options.append((summary, "<br>".join(paragraphs)))
    first = fragment.p.contents[0] if fragment.p and fragment.p.contents else None
    if isinstance(first, Tag) and first.name == "strong" and first.next_sibling:
        first.decompose()
    return re.sub(r' id="text(-\d+)?"', "", str(fragment)), options
