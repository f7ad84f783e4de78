"""The summary that is printed for the instructor."""

from collections import Counter, defaultdict

from teachkit.classroom.execution.results import SetResult
from teachkit.classroom.grading.cache import hash_checks
from teachkit.classroom.grading.records import SCORE_BASIS_FIELD, Column, GradeRecord, GradeStatus
from teachkit.classroom.sheets import format_number
from teachkit.exercises.registry import ExerciseRegistry

type Sections = dict[str, list[str]]  # the lines of a summary, by heading


def format_summary(sections: Sections) -> str:
    lines = []
    for heading, items in sections.items():
        lines += [f"{heading}:", *(f"  {item}" for item in items)] if items else []
    # Students wrote some of this text, and a terminal obeys control characters.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def summarize_difficulty(results: list[SetResult]) -> Sections:
    checks = [c for result in results for c in result.checks if c.max_points and not c.is_faulty]
    totals = Counter(check.title for check in checks)
    failures = Counter(check.title for check in checks if not check.status.is_pass)
    hardest = sorted(failures, key=lambda title: -failures[title] / totals[title])[:5]
    mistakes = Counter(
        (check.title, check.message.partition("\n")[0])
        for check in checks
        if check.message and not check.challenge_score
    )
    return {
        "Hardest exercises": [
            f"{title}: {totals[title] - failures[title]} of {totals[title]} correct"
            for title in hardest
        ],
        "Most common mistakes": [
            f"{count} in {title}: {text[:200]}" for (title, text), count in mistakes.most_common(5)
        ],
    }


def summarize_changes(before: list[GradeRecord], after: list[GradeRecord]) -> Sections:
    current, lines = {record.row.id: record for record in after}, []
    for old in before:
        new = current.get(old.row.id)
        if old.score_text and (new is None or new.score_text != old.score_text):
            score = (new.score_text or GradeStatus.PENDING) if new else "replaced"
            lines.append(f"{old.name}: {old.score_text} for {old.path}, now {score}")
    return {"Had a score already": lines}


def summarize_records(records: list[GradeRecord], registry: ExerciseRegistry) -> Sections:
    """Return what in the store needs the instructor's attention."""
    records = [record for record in records if not record.is_withdrawn]
    scored = [record for record in records if record.score_text or record.is_pending]
    row_counts = Counter((record.owner_key, record.row.set_name) for record in scored)
    names = {record.owner_key: record.name for record in records}
    checks_hashes = {
        name: hash_checks(registry, name) for name in {r.row.set_name for r in records}
    }
    namesakes: dict[str, set[str]] = defaultdict(set)
    for record in records:
        if record.row.student and not record.student_id:
            namesakes[record.row.student.base_name.casefold()].add(record.name)
    return {
        "Late": [record.name for record in records if record.is_late],
        "Changed by hand, and kept. To drop a change, empty its cell": [
            f"{record.name}: {text}" for record in records if (text := _describe_edits(record))
        ],
        "Typed totals whose points have changed since. To follow the points, empty `score`": [
            f"{r.name}: {r.typed_score} stands, but the points were {basis or 'blank'} and are "
            f"now {format_number(r.points_sum) or 'blank'}"
            for r in records
            if r.typed_score
            and (basis := r.edits.get(SCORE_BASIS_FIELD, "")) != format_number(r.points_sum)
        ],
        "Handed in more than once": [
            f"{names[owner_key]} has {count} rows for set {set_name}"
            for (owner_key, set_name), count in row_counts.items()
            if count > 1
        ],
        "Taken for different students. If they are one, give their rows the same `student_id`": [
            ", ".join(sorted(group)) for group in namesakes.values() if len(group) > 1
        ],
        "Graded with an earlier version of the checks. Grade these files again": [
            stored.submission.location
            for record in records
            if (stored := record.row.stored_result)
            and stored.checks_hash
            and checks_hashes[record.row.set_name] not in ("", stored.checks_hash)
        ],
    }


def _describe_edits(record: GradeRecord) -> str:
    edits = {name: format_number(points) for name, points in record.overrides.items()}
    edits |= {c: record.edits[c] for c in (Column.SCORE, Column.ADJUSTMENT) if c in record.edits}
    return ", ".join(f"{name} = {value}" for name, value in edits.items()) if record.result else ""
