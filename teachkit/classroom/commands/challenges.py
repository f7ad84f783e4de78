"""Reporting on a class's challenges: the plot of the claims, and the ids that need a look."""

from collections import Counter, defaultdict

from teachkit.classroom.grading.claims_plot import VERDICT_STYLES, render_claims_plot
from teachkit.classroom.grading.outputs import OutputPaths
from teachkit.classroom.grading.records import GradeRecord
from teachkit.classroom.grading.serialization import compute_hash
from teachkit.classroom.grading.store import GradeStore
from teachkit.classroom.grading.summary import Sections
from teachkit.classroom.lms.base import Match
from teachkit.exercises.challenge.rows import normalize_id
from teachkit.exercises.details import ChallengeScore
from teachkit.files import write_file_atomically

type Entries = dict[str, tuple[GradeRecord, ChallengeScore]]  # by student


def export_challenges(
    store: GradeStore,
    records: list[GradeRecord],
    set_names: set[str],
    matches: dict[int, Match],
    paths: OutputPaths,
) -> Sections:
    """Plot the challenges of `set_names`, or of all sets if it is empty. `matches` are by row."""
    challenges: dict[str, Entries] = defaultdict(dict)
    for record in records:
        is_counted = not record.is_withdrawn and record.row.set_name in (
            set_names or {record.row.set_name}
        )
        for check in record.result.checks if record.result and is_counted else ():
            if check.challenge_score:
                challenges[check.exercise_name][record.owner_key] = record, check.challenge_score
    if not challenges:
        return {}
    scores = {name: [score for _, score in each.values()] for name, each in challenges.items()}
    if not (paths.claims_plot.exists() and store.get_plot_hash() == compute_hash(scores)):
        write_file_atomically(paths.claims_plot, render_claims_plot(scores), private=True)
        store.set_plot_hash(compute_hash(scores))
    return {
        f"Claims, which {paths.claims_plot} shows without names": [
            f"{name}: {_count_verdicts(each)}" for name, each in scores.items()
        ],
        "Ids to look at. Each was graded on the rows of the id that was typed": [
            line for entries in challenges.values() for line in _list_suspect_ids(entries, matches)
        ],
    }


def _count_verdicts(scores: list[ChallengeScore]) -> str:
    counts = Counter(score.claim.verdict for score in scores if score.claim)
    return ", ".join(
        f"{count} {VERDICT_STYLES[each].label}" for each, count in counts.most_common()
    )


def _list_suspect_ids(entries: Entries, matches: dict[int, Match]) -> list[str]:
    id_counts, lines = Counter(score.student_id for _, score in entries.values()), []
    for record, score in entries.values():
        typed_id, roster_entries = score.student_id, matches.get(record.row.id, Match()).entries
        known_ids = [text for e in roster_entries for text in (e.id, e.name, *e.identifiers)]
        known_ids += [text.partition("@")[0] for text in known_ids]
        conditions = {
            "left it blank": not typed_id,
            f"shares {typed_id!r}": typed_id and id_counts[typed_id] > 1,
            f"typed {typed_id!r}, which the gradebook does not have for them": (
                typed_id and known_ids and typed_id not in map(normalize_id, known_ids)
            ),
            "drew rows for other ids too": set(score.sampled_ids) - {typed_id},
        }
        if findings := [text for text, holds in conditions.items() if holds]:
            lines.append(f"{record.name} {' and '.join(findings)}")
    return lines
