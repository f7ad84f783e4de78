"""The search index: each paragraph, list or table of the site, with its address."""

import json
from collections.abc import Iterable
from typing import TypedDict
from urllib.parse import quote

from bs4 import Tag

from teachkit.classroom.site.document import Document
from teachkit.classroom.site.renderer import HEADING_TAGS


class Passage(TypedDict):
    url: str
    title: str
    section: str
    text: str
    terms: list[str]  # what it defines: its bold words, or its own text if it is a heading


def build_search_index(documents: Iterable[Document]) -> bytes:
    """Return the passages in reading order, which breaks ties. Folded answers are left out."""
    passages = []
    for document in documents:
        url, section = quote(f"{document.page}.html"), ""
        passages.append(
            Passage(url=url, title=document.title, section="", text=document.title, terms=[])
        )
        for cell in document.cells.values():
            for tag in cell.fragment.find_all(True, recursive=False) if cell.fragment else []:
                if tag.name == "details" or not (text := _get_readable_text(tag)):
                    continue
                terms = [each.get_text() for each in tag.select("strong, em")]
                if tag.name in HEADING_TAGS:
                    section, terms = text, [text]
                anchor = f"{url}#{quote(str(tag['id']))}"
                passages.append(
                    Passage(
                        url=anchor, title=document.title, section=section, text=text, terms=terms
                    )
                )
    return json.dumps(passages, separators=(",", ":")).encode()


def _get_readable_text(tag: Tag) -> str:
    """Return the text of `tag`, with an ellipsis for each formula that has a TeX command."""
    texts = (
        "…" if "\\" in text and text.find_parent("tk-math") else text
        for text in tag.find_all(string=True)
    )
    return " ".join("".join(texts).split())
