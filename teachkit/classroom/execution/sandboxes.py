"""The sandboxes in which a worker runs.

Inside bubblewrap, it sees Python and its libraries, read-only, and a small empty /tmp. It has no
network, no view of other processes, and none of the instructor's files or environment.
"""

import os
import re
import shutil
import site
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[2]
WORKER_COMMAND = (sys.executable, "-m", "teachkit.classroom.execution.worker")
MAX_MEMORY_BYTES = 2_000_000_000
MAX_SCRATCH_BYTES = 50_000_000
MAX_PROCESS_COUNT = 16
NOT_INSTALLED_MESSAGE = (
    "bubblewrap was not found. Submissions are untrusted code, so they run in its sandbox. On "
    "Linux, install it (sudo apt install bubblewrap, or sudo dnf install bubblewrap). On Windows "
    "or macOS, grade inside WSL 2 or a Linux virtual machine, or use `teachkit gradescope`. To run "
    "them with all your own rights and files exposed, add --unconfined."
)
APPARMOR_REMEDY = """\
AppArmor does not let it use namespaces, as on Ubuntu 24.04 and later. Allow that for it alone:

sudo tee /etc/apparmor.d/teachkit-bwrap <<'END'
abi <abi/4.0>,
profile teachkit-bwrap {bwrap} flags=(unconfined) {{
  userns,
}}
END
sudo apparmor_parser -r /etc/apparmor.d/teachkit-bwrap"""
NAMESPACE_REMEDY = (
    "It may not create namespaces here. In a container, such as Docker's, the seccomp profile "
    "forbids that: leave it on, and grade on the host or in a virtual machine, or use `teachkit "
    "gradescope`. Outside one, the sysctl settings user.max_user_namespaces and "
    "kernel.unprivileged_userns_clone must be above 0."
)
# By the step at which bubblewrap fails. AppArmor grants a namespace, and then denies its use.
REMEDIES = {
    "uid map|RTM_NEW": APPARMOR_REMEDY,
    "namespace|mount proc|make / slave": NAMESPACE_REMEDY,
}


@dataclass(frozen=True)
class Sandbox:
    """The command and limits of a worker. With the defaults, it is not isolated."""

    command: tuple[str, ...] = WORKER_COMMAND
    home_directory: str | None = None  # as the worker sees it; by default a temporary directory
    user_id: int | None = None
    max_memory_bytes: int = MAX_MEMORY_BYTES
    polls_scratch_size: bool = False  # if the sandbox cannot limit it


def build_environment(home_directory: str) -> dict[str, str]:
    """Return the complete environment of a worker."""
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    inherited = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}  # Windows
    directories = dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR"], home_directory)
    imports = os.pathsep.join(map(str, [PACKAGE_DIRECTORY.parent, *list_site_packages()]))
    fixed = {"PYTHONPATH": imports, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    no_installs = {"PIP_NO_INDEX": "1", "PIP_DRY_RUN": "1"}  # `%pip` ends at once, and harmlessly
    return threads | inherited | directories | fixed | no_installs


def create_bubblewrap_sandbox(private_paths: list[Path]) -> Sandbox:
    """Return a sandbox that has passed a trial, and that cannot read `private_paths`."""
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise ValueError(NOT_INSTALLED_MESSAGE)
    visible = _list_visible_paths()
    for path in private_paths:
        if any(path.resolve().is_relative_to(directory.resolve()) for directory in visible):
            raise ValueError(
                f"{path} is among Python's own files, which submissions can read. Move it."
            )

    usage = subprocess.run([bwrap, "--help"], capture_output=True, text=True).stdout
    # Ubuntu 22.04's bubblewrap lacks these two options.
    size_option = ["--size", str(MAX_SCRATCH_BYTES)] if "--size" in usage else []
    userns_option = ["--disable-userns"] if "--disable-userns" in usage else []
    command = [bwrap, "--unshare-all", "--unshare-user", *userns_option, "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--hostname", "grader", "--proc", "/proc"]
    command += ["--dev", "/dev", *size_option, "--tmpfs", "/tmp"]
    for directory in visible:
        command += ["--ro-bind", str(directory), str(directory)]
    for secret in (
        PACKAGE_DIRECTORY / name for name in ("exercises/sets", "notebooks", "examples")
    ):
        if secret.is_dir():  # these hold checks and solutions
            command += ["--tmpfs", str(secret), "--remount-ro", str(secret)]
    command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/tmp", *WORKER_COMMAND]

    trial = subprocess.run(command, input=b"", capture_output=True, env=build_environment("/tmp"))
    if trial.returncode:
        reason = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        remedy = next(
            (text for pattern, text in REMEDIES.items() if re.search(pattern, reason)), ""
        )
        remedy = remedy.format(bwrap=Path(bwrap).resolve())
        raise ValueError(f"bubblewrap is installed, but failed ({reason}). {remedy}".strip())
    return Sandbox(tuple(command), home_directory="/tmp", polls_scratch_size=not size_option)


def list_site_packages() -> list[Path]:
    directories = [*site.getsitepackages(), site.getusersitepackages()]
    return [Path(directory) for directory in sys.path if directory in directories]


def _list_visible_paths() -> list[Path]:
    """Return what Python needs to run. A whole prefix could be a project's directory."""
    python = Path(sys.executable)
    linked = python.parent / python.readlink() if python.is_symlink() else python
    prefixes = {Path("/"), Path("/usr"), Path(sys.prefix), Path(sys.base_prefix)}
    prefixes |= {linked.parents[1], python.resolve().parents[1]}
    paths = [prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    paths += [
        Path("/etc/ld.so.cache"),
        Path("/etc/alternatives"),
        *list_site_packages(),
        PACKAGE_DIRECTORY,
    ]
    found = {path for path in paths if path.exists()}
    return sorted(path for path in found if not found.intersection(path.parents))
