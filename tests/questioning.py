"""The question that the instructors' page gives as its example."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/writing.md"
[QUESTION] = re.findall(r"(?s)```markdown\n(\*\*Predict first.*?)```", PAGE.read_text("utf-8"))
