"""Turning the links of a rendered cell into links within the site, and collecting their files."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from teachkit.classroom.assignments.manifest import STUDENT_DIRECTORY, compute_checksum
from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY
from teachkit.classroom.site.assets import SiteFiles
from teachkit.classroom.site.contents import MANUAL_DIRECTORY, Contents
from teachkit.classroom.site.renderer import ROOT, create_anchor
from teachkit.classroom.zips import build_zip

URL_ATTRIBUTES = ("href", "src", "poster", "data")


class UnresolvedLinkError(Exception):
    """The link becomes plain text. The message, if there is one, is for the instructor."""


def get_page_url(page: str) -> str:
    return ROOT + quote(f"{page}.html")


class LinkResolver:
    def __init__(self, contents: Contents) -> None:
        self.contents, self.pages = contents, contents.pages
        self.files: SiteFiles = {}
        self.copied: set[str] = set()  # the instructor's files among `files`
        self.source_pages: dict[Path, str] = {}  # the package's files that the manual links to
        self.dependents: dict[Path, set[Path]] = defaultdict(set)  # of each omitted notebook

    def resolve_links(self, fragment: BeautifulSoup, origin: Path) -> list[str]:
        """Rewrite the URLs in `fragment`, which is from `origin`. Return a line for each fault."""
        problems: list[str] = []
        for attribute in URL_ATTRIBUTES:
            for tag in fragment.select(f"[{attribute}]"):
                url = str(tag[attribute]).strip()
                try:
                    tag[attribute] = self._resolve_url(url, origin)
                except UnresolvedLinkError as error:
                    problems += error.args
                    _replace_with_text(tag)
                    continue
                if attribute != "href" and url.startswith(("http:", "https:", "//")):
                    problems.append(f"the page loads {url[:80]} from another host")
        return problems

    def _resolve_url(self, url: str, origin: Path) -> str:
        try:
            parts = urlsplit(url)
        except ValueError:
            raise UnresolvedLinkError(f"{url} is not a valid URL") from None
        if parts.scheme == "attachment":
            raise UnresolvedLinkError(f"{url} is not attached to the cell")
        if parts.scheme or parts.netloc:
            return url
        name, contents = unquote(parts.path), self.contents
        query = f"?{parts.query}" if parts.query else ""
        anchor = f"#{create_anchor(unquote(parts.fragment))}" if parts.fragment else ""
        if not name:
            return query + (anchor if parts.fragment else "#")
        is_manual = origin in contents.manual
        if is_manual and name.startswith("../teachkit/"):
            path = PACKAGE_DIRECTORY / name.removeprefix("../teachkit/")
            page = f"source/{path.relative_to(PACKAGE_DIRECTORY).with_suffix('').as_posix()}"
            return get_page_url(self.source_pages.setdefault(path, page))
        path = (origin.parent / name).resolve()
        if (path := contents.renamed.get(path, path)) in self.pages:
            explorer_anchor = f"#{parts.fragment}" if parts.fragment.startswith("tk-") else anchor
            return get_page_url(self.pages[path]) + query + explorer_anchor
        if is_manual:
            if not (path.is_file() and path.is_relative_to(MANUAL_DIRECTORY / "docs")):
                raise UnresolvedLinkError
            return self._add_file(f"manual/files/{path.name}", path)
        return self._copy_file(path, name, origin)

    def _copy_file(self, path: Path, name: str, origin: Path) -> str:
        contents = self.contents
        if url := self._add_assignment(path):
            return url
        is_inside = path.is_file() and path.is_relative_to(contents.directory)
        if is_inside and (reason := contents.privacy.find_reason(path)):
            contents.withheld[path] = reason
            raise UnresolvedLinkError
        if contents.is_course_notebook(path):
            self.dependents[path].add(origin)
            raise UnresolvedLinkError
        if not is_inside:
            raise UnresolvedLinkError(f"{name} is not a file in the lessons' directory")
        self.copied.add(relative_name := path.relative_to(contents.directory).as_posix())
        return self._add_file(f"files/{relative_name}", path)

    def _add_assignment(self, path: Path) -> str | None:
        """If `path` is an assignment's student directory or its notebook, publish a zip."""
        for directory, manifest in self.contents.privacy.manifests.items():
            student_directory = directory / STUDENT_DIRECTORY
            if path not in (student_directory, student_directory / manifest.notebook):
                continue
            members = {}
            for name, checksums in manifest.files.items():
                if (file := directory / name).is_relative_to(student_directory):
                    if not file.is_file() or compute_checksum(file.read_bytes()) not in checksums:
                        raise UnresolvedLinkError(f"{file} is not as `teachkit assign` wrote it")
                    member = f"{manifest.name}/{file.relative_to(student_directory).as_posix()}"
                    members[member] = file.read_bytes()
            self.copied.add(f"{directory.name}/{STUDENT_DIRECTORY}, as {manifest.name}.zip")
            return self._add_file(f"files/{directory.name}/{manifest.name}.zip", build_zip(members))
        return None

    def _add_file(self, name: str, content: bytes | Path) -> str:
        self.files[name] = content
        return ROOT + quote(name)


def _replace_with_text(tag: Tag) -> None:
    if tag.name == "img":
        tag.replace_with(str(tag.get("alt", "")))
    else:
        tag.unwrap()
