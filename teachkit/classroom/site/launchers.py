"""Links that open a notebook on Binder or Colab, and the files in its repository that they need.

Both services read from GitHub, and neither has teachkit. Binder installs a wheel of it. Colab
gets only the one notebook, so it opens a copy whose first cell clones the repository.
"""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote

import nbformat

from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.wheel import get_wheel_name
from teachkit.files import write_file_atomically

URL_PATTERN = re.compile(
    r"(?:(?:https?://)?(?:www\.)?github\.com/|git@github\.com:)?"
    r"(?P<name>[\w-]+/[\w.-]+?)(?:\.git)?(?:/tree/(?P<branch>[^/]+)(?:/(?P<directory>.+?))?)?/?"
)
BINDER_PYTHON = "python-3.12"
BINDER_CONFIG_FILES = ["requirements.txt", "environment.yml", "Dockerfile", "Pipfile", "setup.py"]
BINDER_CONFIG_FILES += ["pyproject.toml", "runtime.txt", "apt.txt", "postBuild", "install.R"]
GENERATED_MARKER = "Written by teachkit site"


@dataclass
class Launchers:
    """The lessons in `lessons_directory`, which is `relative_directory` in a GitHub repository."""

    name: str  # OWNER/REPOSITORY
    branch: str
    lessons_directory: Path
    relative_directory: PurePosixPath
    checkout: Path | None  # None for the lessons of an installed teachkit
    messages: list[str] = field(default_factory=list)
    has_binder: bool = True

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    @property
    def is_teachkit(self) -> bool:
        """Whether the repository is a copy of teachkit's own."""
        return self.checkout is None or (self.checkout / "teachkit" / "__init__.pyi").is_file()

    def list_links(self, notebook: Path) -> dict[str, str]:
        path, links = self._get_relative_path(notebook), {}
        if self.has_binder:
            query = f"urlpath={quote(f'lab/tree/{quote(str(path))}')}"
            links["Open on Binder"] = (
                f"https://mybinder.org/v2/gh/{self.name}/{self.branch}?{query}"
            )
        if self.checkout:
            location = f"{self.name}/blob/{self.branch}/colab/{quote(str(path))}"
            links["Open on Colab"] = f"https://colab.research.google.com/github/{location}"
        return links

    def write_support_files(self, notebooks: Iterable[Path], wheel: bytes) -> None:
        """Write `colab/` and `binder/` into the checkout, without replacing a user's own file."""
        if self.checkout is None:
            self.messages.append("For links to Colab, build from a clone of the repository.")
            return
        files = {
            f"colab/{self._get_relative_path(path)}": self._build_colab_copy(path)
            for path in notebooks
        }
        if not self.is_teachkit:
            files |= {_get_wheel_path(): wheel} | self._build_binder_files(self.checkout)
        changed = set()
        for path in [
            *self.checkout.glob("colab/**/*.ipynb"),
            *self.checkout.glob("colab/teachkit-*.whl"),
        ]:
            is_generated = path.suffix == ".whl" or GENERATED_MARKER.encode() in path.read_bytes()
            if (name := path.relative_to(self.checkout).as_posix()) in files and not is_generated:
                raise ValueError(f"{path} is not teachkit's, and would be replaced. Move it.")
            if name not in files and is_generated:
                path.unlink()
                changed.add(name.partition("/")[0])
        for name, content in files.items():
            if not (path := self.checkout / name).is_file() or path.read_bytes() != content:
                write_file_atomically(path, content)
                changed.add(name.partition("/")[0])
        if changed:
            directories = " and ".join(f"{self.checkout / name}" for name in sorted(changed))
            self.messages.append(
                f"For the links to work, commit {directories}, and push to {self.branch}."
            )

    def _get_relative_path(self, notebook: Path) -> PurePosixPath:
        return self.relative_directory / notebook.relative_to(self.lessons_directory).as_posix()

    def _build_binder_files(self, checkout: Path) -> dict[str, bytes]:
        """Return no file if the repository has a configuration, which `binder/` would hide."""
        requirement = f"./{_get_wheel_path()}"
        comment = f"# {GENERATED_MARKER}. To edit it, delete this line."
        files = {"requirements.txt": f"{comment}\n{requirement}\n", "runtime.txt": BINDER_PYTHON}
        paths = [*checkout.glob("binder/*"), *checkout.glob(".binder/*")]
        paths = paths or [checkout / name for name in BINDER_CONFIG_FILES]
        texts = {path: path.read_text("utf-8", "replace") for path in paths if path.is_file()}
        if not texts or GENERATED_MARKER in texts.get(checkout / "binder/requirements.txt", ""):
            if checkout / "binder/runtime.txt" in texts:
                del files["runtime.txt"]
            return {f"binder/{name}": text.encode() for name, text in files.items()}
        if not any("teachkit" in text for text in texts.values()):
            self.has_binder = False
            self.messages.append(f"For links to Binder, add {requirement} to its pip requirements.")
        return {}

    def _build_colab_copy(self, path: Path) -> bytes:
        clone = f"/content/{self.name.partition('/')[2]}"
        directory = PurePosixPath(clone, self._get_relative_path(path).parent)
        package = clone if self.is_teachkit else f"{clone}/{_get_wheel_path()}"
        source = (
            f"# {GENERATED_MARKER}: this cell fetches the course, and installs teachkit.\n"
            f"!test -d {clone} || git clone --quiet --depth 1 "
            f"--branch {shlex.quote(self.branch)} {self.url} {clone}\n"
            f"%pip install --quiet {package}\n"
            f"%cd -q {shlex.quote(str(directory))}"
        )
        notebook = read_notebook(path)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
        notebook.cells.insert(0, setup := nbformat.v4.new_code_cell(source, id="colab-setup"))
        if notebook.nbformat_minor < 5:  # which has no ids
            del setup["id"]
        return nbformat.writes(notebook).encode()


def _get_wheel_path() -> str:
    return f"colab/{get_wheel_name()}"


def create_launchers(url: str, lessons_directory: Path) -> Launchers:
    """Parse `url` as GitHub shows it. Unless it names a directory, the lessons' checkout does."""
    if not (match := URL_PATTERN.fullmatch(url.strip())):
        raise ValueError(f"the repository must be a GitHub address or OWNER/REPOSITORY, not {url}.")
    candidates = (lessons_directory, *lessons_directory.parents)
    checkout: Path | None
    if lessons_directory.is_relative_to(PACKAGE_DIRECTORY):
        checkout, directory = None, PurePosixPath("notebooks")
    else:
        root = next((each for each in candidates if (each / ".git").exists()), lessons_directory)
        checkout, directory = root, PurePosixPath(lessons_directory.relative_to(root).as_posix())
    directory = PurePosixPath(unquote(match["directory"] or "") or directory)
    return Launchers(
        match["name"], match["branch"] or "main", lessons_directory, directory, checkout
    )
