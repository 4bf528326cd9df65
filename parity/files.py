"""Writing files that are whole or absent."""

import errno
import uuid
from contextlib import suppress
from pathlib import Path

from parity.errors import ParityError


def write_atomically(path: Path, content: bytes | str) -> None:
    """A reader, or a second writer, never sees half a file."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise ParityError(
                f"Cannot write {path}: the disk is full. Free some space and repeat the command; "
                "what was already stored is kept."
            ) from error
        raise ParityError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        with suppress(OSError):
            partial.unlink()
