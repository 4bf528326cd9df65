"""Writing files that are whole or absent."""

import errno
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from parity.errors import ParityError


def write_atomically(path: Path, content: bytes | str) -> None:
    """A reader, or a second writer, never sees half a file."""
    partial = path.with_name(_partial_name())
    try:
        with explaining_write_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def _partial_name() -> str:
    return f".{uuid.uuid4().hex}.partial"


def require_writable(folder: Path) -> None:
    """Fail before the work and not after it."""
    with explaining_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


@contextmanager
def explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ParityError(
                f"Cannot write {path}: the disk is full. Free some space and repeat the command; "
                "what was already stored is kept."
            ) from error
        raise ParityError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
