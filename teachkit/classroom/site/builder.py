"""`teachkit site`: select the notebooks, execute and render them, and publish the pages."""

from dataclasses import dataclass
from pathlib import Path

from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY
from teachkit.classroom.site import assets, practice
from teachkit.classroom.site.config import read_config
from teachkit.classroom.site.contents import Contents, select_contents
from teachkit.classroom.site.document import Document, DocumentRenderer
from teachkit.classroom.site.executor import NotebookRun, execute_notebooks
from teachkit.classroom.site.launchers import Launchers, create_launchers
from teachkit.classroom.site.links import LinkResolver
from teachkit.classroom.site.pages import PageWriter, render_cells
from teachkit.classroom.site.publishing import list_published_files, publish_files
from teachkit.classroom.site.renderer import start_node
from teachkit.classroom.site.search import build_search_index
from teachkit.classroom.site.wheel import build_wheel, get_wheel_name


@dataclass(frozen=True)
class SiteOptions:
    """`title` and `repository` override those in course.toml."""

    title: str | None = None
    repository: str | None = None
    has_solutions: bool = False
    pyodide_directory: Path | None = None
    is_draft: bool = False


def build_site(output_directory: Path, lessons_directory: Path, options: SiteOptions) -> list[str]:
    """Build the site, and return messages for the instructor."""
    output_directory, config = output_directory.resolve(), read_config(lessons_directory)
    # Whatever can be refused is refused before the notebooks run.
    contents = select_contents(lessons_directory, config, options.has_solutions)
    list_published_files(output_directory)
    url = options.repository or config.repository
    launchers = create_launchers(url, contents.directory) if url else None
    files = practice.list_files(options.pyodide_directory)
    files |= assets.list_static_files(packages := assets.install_packages())

    runs = execute_notebooks([*contents.lessons, *contents.solutions], options.is_draft)
    exercise_pages = {path: practice.ExercisePage(path) for path in contents.exercises}
    notebooks = {path: run.notebook for path, run in runs.items()}
    notebooks |= {path: page.notebook for path, page in exercise_pages.items()}
    links = LinkResolver(contents)
    with start_node(packages) as node:
        renderer = DocumentRenderer(node, links)
        documents = {
            path: renderer.render_notebook(notebooks[path], path, page)
            for path, page in contents.notebooks.items()
        }
        documents |= _render_manual(renderer, contents, launchers)

    files[f"_static/{get_wheel_name()}"] = wheel = build_wheel()
    if launchers:
        launchers.write_support_files(contents.notebooks, wheel)
    writer = PageWriter(options.title or config.title, contents, documents, launchers)
    for path, document in documents.items():
        exercise_page, run = exercise_pages.get(path), runs.get(path)
        body = exercise_page.render_body(document) if exercise_page else render_cells(document)
        writer.write_document(document, body, has_stills=bool(run and run.missing_file_message))
        if path in contents.lessons:
            writer.write_deck(document)
    for path, page in links.source_pages.items():
        writer.write_source(
            path.relative_to(PACKAGE_DIRECTORY).as_posix(), page, path.read_text("utf-8")
        )
    writer.write_site_pages()

    files |= writer.pages
    files |= links.files | {"search.json": build_search_index(documents.values()), ".nojekyll": b""}
    files |= {f"{page}.ipynb": path for path, page in contents.notebooks.items()}
    for directory in filter(None, (run.frames_directory for run in runs.values())):
        files |= {
            f"frames/{path.parent.name}/{path.name}": path for path in directory.glob("*/*.bin")
        }
    size = publish_files(files, output_directory)
    return [
        *renderer.problems,
        *_describe_files(links, runs),
        *(launchers.messages if launchers else []),
        f"Wrote {len(writer.pages)} pages, {size / 1e6:.0f} MB in all, into {output_directory}.",
        f'To look at it: python -m http.server --bind 127.0.0.1 --directory "{output_directory}"',
    ]


def _render_manual(
    renderer: DocumentRenderer, contents: Contents, launchers: Launchers | None
) -> dict[Path, Document]:
    documents = {}
    for path, page in contents.manual.items():
        source = path.read_text("utf-8")
        if launchers and launchers.is_teachkit:
            source = source.replace("git+REPOSITORY_URL", f"git+{launchers.url}")
        documents[path] = renderer.render_markdown(source, path, page)
    return documents


def _describe_files(links: LinkResolver, runs: dict[Path, NotebookRun]) -> list[str]:
    contents, messages = links.contents, []

    def get_name(path: Path) -> str:
        return path.relative_to(contents.directory).as_posix()

    for path, reason in contents.withheld.items():
        if path.parent != contents.directory / "solutions":  # as expected, without --solutions
            messages.append(f"{get_name(path)} {reason}, so it was left out.")
    for path, dependents in sorted(links.dependents.items()):
        names = ", ".join(sorted(map(get_name, dependents)))
        messages.append(f"{get_name(path)} is not on the site. These link to it: {names}.")
    for path, run in runs.items():
        if run.missing_file_message:
            effect = "so its page has the outputs that it stores, and no live explorer"
            messages.append(f"{path.name} lacks a file, {effect}.\n{run.missing_file_message}")
    return messages + [f"Published {name}, which a page links to." for name in sorted(links.copied)]
