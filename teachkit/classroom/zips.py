"""Building zip archives in memory."""

import io
import zipfile
from collections.abc import Collection, Mapping


def build_zip(files: Mapping[str, bytes], executables: Collection[str] = ()) -> bytes:
    """Return a zip of `files`. Those named in `executables` get the execute permission."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo(name)  # undated, so that equal files give equal bytes
            member.create_system = 3  # Unix, so that the mode is read
            member.external_attr = (0o100755 if name in executables else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()
