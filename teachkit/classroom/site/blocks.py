"""Splitting a rendered Markdown cell into the blocks from which slides are made."""

import copy
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from bs4 import BeautifulSoup, Comment, NavigableString, PageElement, Tag

from teachkit.classroom.site.renderer import HEADING_TAGS, parse_html

SLIDE_LENGTH = 400  # characters of a list or table that fit one slide in large type
DIRECTIVE_PATTERN = re.compile(r"(?s)\s*(slide|caption): *(.*?)\s*")  # in an HTML comment
SENTENCE_END_PATTERN = re.compile(r"""[.?!]["”)]*(?=\s+[^a-z\s]|\s+$)""")


class BlockKind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    FORMULA = "formula"
    LIST = "list"
    TABLE = "table"
    FIGURE = "figure"
    SLIDE = "slide"  # this and the next are directives
    CAPTION = "caption"
    OTHER = "other"


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    markup: str  # without the enclosing tag of a heading or a paragraph

    @property
    def is_bold(self) -> bool:
        return [getattr(node, "name", None) for node in parse_html(self.markup).contents] == [
            "strong"
        ]

    @property
    def ends_sentence(self) -> bool:
        return bool(re.search(r"""[.?!]["”)]*$""", parse_html(self.markup).get_text().strip()))

    def to_html(self) -> str:
        return f"<p>{self.markup}</p>" if self.kind is BlockKind.PARAGRAPH else self.markup


def split_blocks(fragment: BeautifulSoup, render_inline: Callable[[str], str]) -> list[Block]:
    """Return the top-level blocks of `fragment`, and remove its comments.

    `render_inline` renders the Markdown of a directive.
    """
    blocks = []
    for node in fragment.contents:
        if isinstance(node, Comment):
            if match := DIRECTIVE_PATTERN.fullmatch(node):
                blocks.append(Block(BlockKind(match[1]), render_inline(match[2])))
        elif isinstance(node, Tag):
            blocks += _split_element(node)
        elif text := _to_html(node).strip():
            blocks.append(Block(BlockKind.PARAGRAPH, text))
    for comment in fragment.find_all(string=lambda text: isinstance(text, Comment)):
        comment.extract()
    return blocks


def split_sentences(markup: str) -> list[str]:
    """Split a paragraph's HTML at the ends of sentences, but not inside code or a formula.

    >>> split_sentences("It costs <code>a. B</code>. <b>Mind that.</b> Then go on")
    ['It costs <code>a. B</code>.', '<b>Mind that.</b>', 'Then go on']
    """
    sentences = [""]
    for node in parse_html(markup).contents:
        text, start = _to_html(node), 0
        if isinstance(node, Tag):
            sentences[-1] += text
            is_emphasis = node.name in ("b", "strong", "em")
            sentences += [""] if is_emphasis and node.get_text().endswith((".", "?", "!")) else []
            continue
        for match in SENTENCE_END_PATTERN.finditer(text):
            sentences[-1] += text[start : (start := match.end())]
            sentences.append("")
        sentences[-1] += text[start:]
    return [sentence.strip() for sentence in sentences if sentence.strip()] or [""]


def split_long_block(block: Block) -> list[str]:
    """Split a list or a table into about equal parts that each fit a slide."""
    selector = {BlockKind.LIST: ":scope > * > li", BlockKind.TABLE: "tbody > tr"}.get(block.kind)
    fragment = parse_html(f"<div>{block.markup}</div>").div
    if not selector or fragment is None or not (rows := fragment.select(selector)):
        return [block.markup]
    length = sum(max(len(row.get_text()), SLIDE_LENGTH // 6) for row in rows)
    part_count, parts = min(len(rows), -(-length // SLIDE_LENGTH)), []
    for start, end in itertools.pairwise(
        round(i * len(rows) / part_count) for i in range(part_count + 1)
    ):
        part = copy.copy(fragment)
        for index, row in enumerate(part.select(selector)):
            if not start <= index < end:
                row.decompose()
        if numbered := part.find("ol", recursive=False):
            numbered["start"] = str(int(str(numbered.get("start", "1"))) + start)
        parts.append(part.decode_contents())
    return parts


def _split_element(tag: Tag) -> Iterator[Block]:
    if tag.name in HEADING_TAGS:
        yield Block(BlockKind.HEADING, tag.decode_contents())
    elif tag.name == "p":  # which may hold displayed formulas and images among its text
        for kind, nodes in itertools.groupby(tag.contents, _classify_inline):
            if kind is BlockKind.PARAGRAPH:
                text = "".join(map(_to_html, nodes)).strip()
                yield from [Block(kind, text)] if text else []
            else:
                yield from (Block(kind, _to_html(node)) for node in nodes)
    elif tag.name in ("ul", "ol"):
        yield Block(BlockKind.LIST, str(tag))
    elif tag.name != "details" and tag.find("table"):
        yield Block(BlockKind.TABLE, str(tag))
    else:
        kind = _classify_inline(tag)
        yield Block(BlockKind.OTHER if kind is BlockKind.PARAGRAPH else kind, str(tag))


def _classify_inline(node: PageElement) -> BlockKind:
    if isinstance(node, Tag) and node.name != "details":
        if node.name in ("img", "svg", "video") or node.find(["img", "svg", "video"]):
            return BlockKind.FIGURE
        if (node.name == "tk-math" and node.has_attr("display")) or node.select("tk-math[display]"):
            return BlockKind.FORMULA
    return BlockKind.PARAGRAPH


def _to_html(node: PageElement) -> str:
    return node.output_ready() if isinstance(node, NavigableString) else str(node)
