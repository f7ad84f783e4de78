"""Reading the cells of a notebook file, whether or not it is valid by nbformat's schema."""

import json
import re
from typing import Any, NamedTuple

MAX_NOTEBOOK_BYTES = 50_000_000
FILE_SIGNATURES = {
    rb"%PDF": "a PDF",
    rb"PK": "a zip or an Office document",
    rb"\s*<": "a web page, such as a link, a text entry or an export",
    rb"(?s)(?!\s*[{\[]).*^(import|from|def) ": "a Python script",
}


class NotebookCell(NamedTuple):
    cell_type: str
    source: str
    output_text: str


def read_cells(content: bytes) -> list[NotebookCell]:
    """Return the cells of a notebook. A ValueError says what `content` is instead."""
    if not content.strip():
        raise ValueError("an empty file")
    try:
        return [
            NotebookCell(cell["cell_type"], "".join(cell["source"]), _read_output_text(cell))
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, RecursionError):
        for signature, file_type in FILE_SIGNATURES.items():
            if re.match(signature, content[:100_000], re.M):
                raise ValueError(f"{file_type}, not a notebook") from None
        raise ValueError("corrupt or not a notebook: the file is not valid JSON") from None
    except (TypeError, KeyError):
        raise ValueError("not a notebook: it has no cells") from None


def _read_output_text(cell: dict[str, Any]) -> str:
    try:
        texts = [
            output.get("text") or output.get("data", {}).get("text/plain", "")
            for output in cell["outputs"]
        ]
        return "\n".join("".join(text) for text in texts)
    except (TypeError, KeyError, AttributeError):  # malformed outputs cost no points
        return ""
