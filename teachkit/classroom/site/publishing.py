"""Writing the site into its directory, without touching any file that is not the site's own."""

import json
from contextlib import suppress
from pathlib import Path

from teachkit.classroom.site.assets import SiteFiles
from teachkit.files import write_file_atomically

MANIFEST_FILE = ".teachkit-site.json"  # the files that the last build wrote


def list_published_files(directory: Path) -> set[str]:
    """Return the last build's files. Raise if `directory` holds others, which might be replaced."""
    if (directory / MANIFEST_FILE).exists():
        return set(json.loads((directory / MANIFEST_FILE).read_bytes()))
    if directory.is_file() or any(path.name != "CNAME" for path in directory.glob("[!.]*")):
        raise FileExistsError(f"{directory} is not empty, and is not a site that teachkit built.")
    return set()


def publish_files(files: SiteFiles, directory: Path) -> int:
    """Write `files`, delete those left from an earlier build, and return the size in bytes."""
    previous, size, manifest = list_published_files(directory), 0, directory / MANIFEST_FILE
    write_file_atomically(manifest, json.dumps(sorted({*previous, *files})).encode())  # for Ctrl-C
    for name, source in files.items():
        content, path = (
            source if isinstance(source, bytes) else source.read_bytes(),
            directory / name,
        )
        size += len(content)
        if not path.is_file() or path.read_bytes() != content:
            write_file_atomically(path, content)
    for path in (directory / name for name in previous - set(files)):
        if path.resolve().is_relative_to(directory):
            path.unlink(missing_ok=True)
            with suppress(OSError):  # it is removed with its last file
                path.parent.rmdir()
    write_file_atomically(manifest, json.dumps(sorted(files)).encode())
    return size
