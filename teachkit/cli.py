"""The `teachkit` command."""

import argparse
import gc
import io
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from teachkit import course

if TYPE_CHECKING:
    from teachkit.exercises.registry import ExerciseRegistry

# Inside a working folder, as in JupyterLab's terminal, that folder is the default.
DEFAULT_FOLDER = Path("." if Path(course.RECORD).exists() else "teachkit-course")
# A notebook that is handed in is one message. Jupyter drops those over 10 MB without a word.
UPLOAD_BYTES = 100 * 2**20
INTERRUPTED_EXIT_CODE = 130


def main(arguments: list[str] | None = None) -> None:
    """Run a subcommand. What the user can put right ends in a message, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it lacks Ł and ✓
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    # JupyterLab's options follow the folder. Cut them off, lest `--port 8899` name a folder.
    for_jupyter: list[str] = []
    if arguments[:1] == ["start"]:
        flags = [i for i, word in enumerate(arguments) if word.startswith("-")]
        if flags and not {"-h", "--help"} & set(arguments):
            arguments, for_jupyter = arguments[: flags[0]], arguments[flags[0] :]
    options = parser().parse_args(arguments, argparse.Namespace(for_jupyter=for_jupyter))
    try:
        options.run(options)
    except (OSError, ValueError) as error:
        sys.exit(f"teachkit: {error}")
    except KeyboardInterrupt:
        print("teachkit: interrupted. Run the command again to complete it.", file=sys.stderr)
        sys.exit(INTERRUPTED_EXIT_CODE)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="teachkit", description="A live course on overfitting.")
    commands = main.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "start",
        help="copy the course into a folder and open it in JupyterLab",
        epilog="Options after DIR, such as --no-browser or --port 8899, go to JupyterLab.",
    )
    add_folder(command)
    command.set_defaults(run=start)

    command = commands.add_parser("solutions", help="copy the worked solutions into your folder")
    add_folder(command)
    command.set_defaults(run=solutions)

    command = commands.add_parser(
        "restore", help="bring back notebooks that you deleted or renamed"
    )
    add_folder(command)
    command.add_argument("--only", metavar="NN", help="the start of a notebook's name, such as 04")
    command.set_defaults(run=restore)

    command = commands.add_parser("site", help="build the course as a website, with slides")
    add = command.add_argument
    add("out", metavar="OUT", type=Path, help="the folder to write it into")
    add("--lessons", metavar="DIR", type=Path, help="your own notebooks (default: the course)")
    add("--title", help="the site's name (default: from course.toml, or teachkit)")
    add("--repository", metavar="URL", help="the notebooks on GitHub, for Binder and Colab links")
    add("--solutions", action="store_true", help="publish the worked solutions too")
    add("--pyodide", metavar="DIR", type=Path, help="a copy of Pyodide, to use in place of its CDN")
    add("--draft", action="store_true", help="for a quick look: draw only the first few frames")
    command.set_defaults(run=site)

    command = commands.add_parser("template", help="copy an example assignment, to make your own")
    command.add_argument(
        "folder",
        metavar="DIR",
        nargs="?",
        type=Path,
        default="homework",
        help="(default: homework)",
    )
    command.set_defaults(run=template)

    command = commands.add_parser("assign", help="turn your notebook into homework to hand out")
    add = command.add_argument
    add("source", metavar="SOURCE.ipynb", type=Path, help="the notebook, with its solutions")
    add("--out", metavar="DIR", type=Path, required=True, help="DIR/student is to hand out")
    add("--seconds", type=float, default=10, help="the time limit for one answer (default: 10)")
    command.set_defaults(run=assign)

    command = commands.add_parser("grade", help="grade a folder or zip of submissions")
    add = command.add_argument
    add(
        "path",
        metavar="PATH",
        nargs="?",
        type=Path,
        help="a folder or zip, such as a Canvas download. Without it, your marks are added up",
    )
    add("--assignment", metavar="DIR", type=Path, help="the folder that `teachkit assign` wrote")
    add("--out", type=Path, default=Path("grades.csv"), help="the grade file (default: grades.csv)")
    add("--set", metavar="NN", action="append", help="the set that counts; may be repeated")
    add(
        "--gradebook",
        metavar="FILE",
        type=Path,
        help="a gradebook from Canvas, Moodle, Blackboard or Brightspace, to fill in",
    )
    add("--column", metavar="TITLE", help="the assignment's column in that gradebook")
    add(
        "--layout",
        choices=["files", "folders", "canvas"],
        help="what names the students, if unclear",
    )
    add("--seed", type=int, help="the seed of the inputs (default: each submission's own)")
    add("--seconds", type=float, default=10, help="the time limit for one answer (default: 10)")
    add("--jobs", type=int, help="submissions to run at once (default: one for each core)")
    add("--unconfined", action="store_true", help="run submissions with all your rights: unsafe")
    command.set_defaults(run=grade)

    command = commands.add_parser("gradescope", help="build an autograder for Gradescope")
    add = command.add_argument
    add("set", metavar="SET_OR_DIR", nargs="+", help="a set such as 04, or an assignment's folder")
    add("--out", type=Path, default=Path("autograder.zip"), help="(default: autograder.zip)")
    command.set_defaults(run=gradescope)

    command = commands.add_parser("pyodide", help="fetch the Python that a website's exercises use")
    command.add_argument("folder", metavar="DIR", type=Path, help="the folder to put it in")
    command.set_defaults(run=pyodide)
    return main


def add_folder(command: argparse.ArgumentParser) -> None:
    help = f"your working folder (default: {DEFAULT_FOLDER})"
    command.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, default=DEFAULT_FOLDER, help=help
    )


def start(options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    for word, before in zip(options.for_jupyter[1:], options.for_jupyter, strict=False):
        if not word.startswith("-") and (before == "--no-browser" or "=" in before):
            raise ValueError(f"put the folder before the options: teachkit start {word} {before}")
    for message in course.copy_course(options.folder):
        print(message, flush=True)
    os.chdir(options.folder)
    # Only the size of uploads and the first page are set. The token and the loopback address are
    # Jupyter's defaults, and `update` adds to whatever settings the user has.
    server = Config().ServerApp
    server.tornado_settings.update({"websocket_max_message_size": UPLOAD_BYTES})
    LabApp.serverapp_config = server
    first_page = f"--LabApp.default_url=/lab/tree/{course.FIRST_PAGE}"
    LabApp.launch_instance([first_page, *options.for_jupyter])


def solutions(options: argparse.Namespace) -> None:
    for message in course.copy_course(options.folder, solutions=True):
        print(message)
    print(f"The worked solutions are in {options.folder / 'solutions'}.")


def restore(options: argparse.Namespace) -> None:
    messages = course.copy_course(options.folder, restored_prefix=options.only or "")
    print(*messages or ["No such notebook is missing."], sep="\n")


def site(options: argparse.Namespace) -> None:
    try:
        from teachkit.classroom.site.builder import SiteOptions, build_site
    except ModuleNotFoundError as error:
        raise ValueError(
            f"the site needs {error.name}. Install teachkit with its extra, as in "
            'pip install "teachkit[site] @ git+REPOSITORY_URL".'
        ) from None

    site_options = SiteOptions(
        options.title, options.repository, options.solutions, options.pyodide, options.draft
    )
    print(*build_site(options.out, options.lessons or course.source(), site_options), sep="\n")


def template(options: argparse.Namespace) -> None:
    from teachkit.classroom.assignments.builder import copy_template

    copy_template(options.folder)
    source = options.folder / "homework.ipynb"
    print(f"Edit {source}, and then run: teachkit assign {source} --out hw4")


def assign(options: argparse.Namespace) -> None:
    from teachkit.classroom.assignments.builder import build_assignment
    from teachkit.classroom.execution.trial import run_trial

    trial = partial(run_trial, timeout_seconds=options.seconds)
    print("\n".join(build_assignment(options.source, options.out, trial)))


def grade(options: argparse.Namespace) -> None:
    from teachkit.classroom.commands.grade import GradeOptions, add_up, grade_class
    from teachkit.classroom.commands.workspace import Workspace, read_download
    from teachkit.classroom.grading.outputs import OutputPaths
    from teachkit.classroom.submissions.layout import Layout

    if options.column and not options.gradebook:
        raise ValueError("--column names a column of the file that --gradebook gives.")
    gc.set_threshold(100_000)  # a large class has many records, and none of them is garbage
    paths = OutputPaths(options.out)
    registry, set_names = load_graded_sets(options.set or [], options.assignment)
    download = options.gradebook and read_download(options.gradebook, options.column, paths)
    workspace = Workspace(paths, registry, set_names, download)
    if options.path is None:
        return add_up(workspace)
    grade_options = GradeOptions(
        options.path,
        options.seed,
        options.seconds,
        options.jobs,
        is_sandboxed=not options.unconfined,
        layout=options.layout and Layout(options.layout),
    )
    if not grade_class(workspace, grade_options):
        sys.exit(INTERRUPTED_EXIT_CODE)


def gradescope(options: argparse.Namespace) -> None:
    from teachkit.classroom.lms.gradescope.builder import build_autograder
    from teachkit.exercises.registry import ExerciseRegistry

    first = Path(options.set[0])
    is_bundled = first.name.zfill(2) in ExerciseRegistry().list_graded_set_names()
    is_assignment = first.is_dir() and (not is_bundled or (first / "private").is_dir())
    names, assignment = (options.set[1:], first) if is_assignment else (options.set, None)
    registry, set_names = load_graded_sets(names, assignment)
    build_autograder(set_names, options.out, assignment)
    exercises = [each for name in set_names for each in registry.get_set(name).exercises]
    points = sum(each.points for each in exercises if not each.is_written)
    print(f"Wrote {options.out}. Upload it to a programming assignment worth {points} points.")
    for each in exercises:
        if each.is_written:
            print(f"For {each.name}, add a manually graded question worth {each.points}.")


def pyodide(options: argparse.Namespace) -> None:
    from teachkit.classroom.site.practice.runtime import download_pyodide

    download_pyodide(options.folder)
    print(f"Now build the site with: teachkit site OUT --pyodide {options.folder}")


def load_graded_sets(
    names: list[str], assignment: Path | None
) -> tuple["ExerciseRegistry", tuple[str, ...]]:
    """Return the registry with `assignment`, and the sets that count: that one and `names`.

    A set may be named as 4, as 04, or by its notebook.
    """
    from teachkit.classroom.assignments.manifest import load_assignment_set
    from teachkit.exercises.registry import ExerciseRegistry

    registry = ExerciseRegistry([load_assignment_set(assignment)] if assignment else [])
    given = {Path(name).name.partition("-")[0].zfill(2): name for name in names}
    for set_name, name in given.items():
        if set_name not in (known := registry.list_graded_set_names()):
            raise ValueError(f"there is no exercise set {name!r}. Choose from {', '.join(known)}.")
    return registry, tuple(sorted({*given, *registry.assignments}))
