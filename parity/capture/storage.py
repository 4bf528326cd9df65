"""The two files of a recording: a short header in JSON, and a compressed body whose hash the header has."""

import gzip
import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from parity.errors import InputError, RecordingError
from parity.files import not_ours, require_writable, write_atomically
from parity.results.files import require_format

Header = TypeVar("Header", bound=msgspec.Struct)
BAD_COMPRESSION = (OSError, EOFError, zlib.error, lzma.LZMAError)
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError, OSError)


@dataclass(frozen=True)
class Files:
    header: Path
    # Its name ends in .gz or .xz.
    body: Path

    def require_room(self, mark: str) -> None:
        """A header that is there may be replaced only if it has the mark."""
        require_writable(self.header.parent)
        if self.header.exists() and not (self.header.is_file() and mark.encode() in self.header.read_bytes()):
            raise not_ours(self.header, "--record")

    def save(self, header: msgspec.Struct, body: bytes) -> None:
        # Another build of the library may compress the same content otherwise, which would show as a change.
        if self._body() != body:
            is_gzip = self.body.suffix == ".gz"
            write_atomically(self.body, gzip.compress(body, 6, mtime=0) if is_gzip else lzma.compress(body))
        write_atomically(self.header, json.dumps(msgspec.to_builtins(header), indent=1) + "\n")

    def read_header(self, kind: type[Header], version: int) -> Header:
        require_format(text := self.header.read_bytes(), version, self.header)
        # Unlike msgspec, json reads a file's name that is no valid text.
        return msgspec.convert(json.loads(text), kind)

    def read_body(self, digest: str) -> bytes:
        if sha256(body := self._body()).hexdigest() != digest:
            raise ValueError(f"{self.body.name} is missing, or is not the file that was recorded")
        return body

    @contextmanager
    def explaining_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise RecordingError(str(error)) from None
        except (*_DAMAGE, msgspec.DecodeError) as error:
            raise RecordingError(f"The recording {self.header} is damaged ({error}).") from None

    def _body(self) -> bytes:
        with suppress(*BAD_COMPRESSION):
            return (gzip if self.body.suffix == ".gz" else lzma).decompress(self.body.read_bytes())
        return b""
