"""The site's third-party files. They are fetched once from their npm packages, into the cache."""

import hashlib
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pooch

from teachkit.files import write_file_atomically

MIN_NODE_VERSION = 26
NODE_DIRECTORY, STATIC_DIRECTORY = (Path(__file__).with_name(name) for name in ("node", "static"))
# Packages of which only a few files are needed, by their directory in the installation.
EXTRACTED_PACKAGES = {
    "jupyterlab": ("@jupyterlab/rendermime@4.7.1", ["lib/latex.js"]),
    "reveal": (
        "reveal.js@6.0.2",
        ["dist/reveal.mjs", "dist/reveal.css", "dist/plugin/notes.mjs", "LICENSE"],
    ),
    "ace": (
        "ace-builds@1.45.2",
        ["src-min-noconflict/ace.js", "src-min-noconflict/mode-python.js", "LICENSE"],
    ),
}
FONT_DIRECTORY = "node_modules/@mathjax/mathjax-tex-font/chtml/woff2"
SITE_FONT_DIRECTORY = "_static/fonts"

type SiteFiles = dict[str, bytes | Path]  # by their path in the site


def find_node() -> str:
    node = shutil.which("node")
    version = run_program(node, "--version").strip() if node else ""
    if not node or int(version.removeprefix("v").partition(".")[0]) < MIN_NODE_VERSION:
        found = f"this is {version}" if node else "none was found"
        raise ValueError(
            f"building the site needs Node.js {MIN_NODE_VERSION} or later, and {found}. "
            "Install it from https://nodejs.org. Learners do not need it."
        )
    return node


def install_packages() -> Path:
    """Return the directory of the installed packages, with the current `render.js` in it."""
    find_node()
    manifest = (NODE_DIRECTORY / "package.json").read_bytes()
    version = hashlib.sha256(manifest + repr(EXTRACTED_PACKAGES).encode()).hexdigest()[:16]
    directory = pooch.os_cache("teachkit") / "npm" / version
    if not directory.is_dir():
        print("Fetching the site's JavaScript packages with npm. This happens once.", flush=True)
        directory.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=directory.parent) as name:
            write_file_atomically((staging := Path(name, version)) / "package.json", manifest)
            run_npm("install", "--prefix", str(staging), "--no-package-lock", "--no-audit")
            for subdirectory, (package, members) in EXTRACTED_PACKAGES.items():
                extract_package(package, members, staging / subdirectory)
            with suppress(OSError):  # another build was quicker
                staging.rename(directory)
    script = (NODE_DIRECTORY / "render.js").read_bytes()
    if not (path := directory / "render.js").is_file() or path.read_bytes() != script:
        write_file_atomically(path, script)
    return directory


def list_static_files(packages: Path) -> SiteFiles:
    files: SiteFiles = {f"_static/{path.name}": path for path in STATIC_DIRECTORY.iterdir()}
    files |= {f"{SITE_FONT_DIRECTORY}/{p.name}": p for p in (packages / FONT_DIRECTORY).iterdir()}
    for name, directory in {"reveal": "_static/reveal", "ace": "_static/practice/ace"}.items():
        # Some hosts serve .mjs with a type that browsers refuse to run.
        files |= {
            f"{directory}/{p.name.replace('.mjs', '.js')}": p for p in (packages / name).iterdir()
        }
    return files


def extract_package(package: str, members: Iterable[str], directory: Path) -> None:
    """Write `members` of an npm package into `directory`, under their base names."""
    with tempfile.TemporaryDirectory() as name:
        run_npm("pack", package, "--pack-destination", name)
        with tarfile.open(next(Path(name).glob("*.tgz"))) as archive:
            for member in members:
                stream = archive.extractfile(f"package/{member}")
                write_file_atomically(
                    directory / Path(member).name, stream.read() if stream else b""
                )


def run_npm(*arguments: str) -> None:
    """Run npm without any package's install scripts."""
    if (npm := shutil.which("npm")) is None:
        raise FileNotFoundError("npm is needed to fetch packages. It comes with Node.js.")
    run_program(npm, *arguments, "--ignore-scripts")


def run_program(*command: str) -> str:
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if process.returncode:
        raise OSError(f"`{' '.join(command)}` failed:\n{process.stderr.strip()[-1000:]}")
    return process.stdout
