"""Set teachkit up in .venv, then run it. This needs only Python 3.12 or later.

python run.py                 open the course; options go on to `teachkit start`
python run.py test            run the tests, ruff, mypy and ESLint; options go on to pytest
python run.py refresh         run the notebooks again and store their outputs
python run.py bench           time teachkit beside its peers
python run.py COMMAND ...     any `teachkit` command
"""

from __future__ import annotations  # so that an older Python gets as far as the version check

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COURSE = "teachkit-course"


def run(*command: object, cwd: Path | None = ROOT) -> None:
    """Run a command with .venv first on the PATH, and stop if it fails."""
    path = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    code = subprocess.call(list(map(str, command)), cwd=cwd, env=os.environ | {"PATH": path})
    if code:
        sys.exit(code)


def install(extras: str = "") -> None:
    """Install once for each version of pyproject.toml. After that, no network is needed."""
    version = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == version:
        return
    print(f"Installing teachkit into {VENV} ...", flush=True)
    config = VENV / "pyvenv.cfg"
    ours = f"version = {sys.version_info[0]}.{sys.version_info[1]}."
    if config.exists() and ours not in config.read_text("utf-8"):
        shutil.rmtree(VENV)  # another Python made it
    if importlib.util.find_spec("ensurepip"):
        run(sys.executable, "-m", "venv", VENV)
        run(PYTHON, "-m", "pip", "install", "--quiet", "uv")
    elif importlib.util.find_spec("pip"):  # Debian and Ubuntu ship ensurepip separately
        run(sys.executable, "-m", "venv", "--without-pip", VENV)
        run(sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", "uv")
    else:
        sys.exit("This Python lacks pip. On Debian or Ubuntu: sudo apt install python3-venv")
    uv = (PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON)
    run(*uv, "--quiet", "--compile-bytecode", "--editable", f".{extras}")
    for covered in ("", extras):
        (VENV / f"installed{covered}").write_text(version)


def check_python() -> None:
    if sys.version_info < (3, 12):  # noqa: UP036  (this file must load on older ones)
        sys.exit(f"teachkit needs Python 3.12 or later, and this is {sys.version.split()[0]}.")


def escape_output() -> None:
    """Where output goes to a file in a legacy encoding, escape the characters that it lacks."""
    if sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        os.environ["PYTHONIOENCODING"] = f"{sys.stdout.encoding}:backslashreplace"


def with_folder(options: list[str]) -> list[str]:
    """Name the course beside this file, unless another is named or is already here."""
    named = options and not options[0].startswith("-")
    here = any(Path(folder, ".teachkit-copied.json").exists() for folder in (".", COURSE))
    return options if named or here else [str(ROOT / COURSE), *options]


def main(arguments: list[str]) -> None:
    check_python()
    escape_output()
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__, flush=True)  # teachkit then lists its own commands
    elif not arguments or arguments[0].startswith("-"):
        arguments = ["start", *arguments]
    command, options = arguments[0], arguments[1:]
    install(f"[{command}]" if command in ("site", "test", "bench") else "")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    if command == "test":
        run(PYTHON, "-m", "pytest", "-n", "2", "--dist", "loadfile", *options)
        for tool in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
            run(PYTHON, "-m", *tool)
        for npm_arguments in (["install", "--silent"], ["run", "--silent", "lint"]):
            run(shutil.which("npm") or "npm", *npm_arguments)
    elif command == "refresh":
        run(PYTHON, ROOT / "scripts" / "refresh.py", *options, cwd=None)
    elif command == "bench":
        run(PYTHON, "-m", "benchmarks", *options)
    elif command in ("start", "solutions", "restore"):
        run(PYTHON, "-m", "teachkit", command, *with_folder(options), cwd=None)
    else:
        run(PYTHON, "-m", "teachkit", *arguments, cwd=None)


if __name__ == "__main__":
    main(sys.argv[1:])
