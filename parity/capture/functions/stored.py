"""R's side of `parity functions` on disk: a short file that says what was run, and a compressed one with the
calls and R's answers.

`NAME.functions.json` holds the `format`, the versions and the files' hashes, and `NAME.calls.json.xz` the
calls and the answers. A replay cannot ask R for a smaller call, so it shows the smallest recorded one that
differs.
"""

import os
from hashlib import sha256
from pathlib import Path

import msgspec

from parity.capture.functions.r_code import RCode
from parity.capture.functions.records import Explored
from parity.capture.storage import Files
from parity.errors import RecordingError
from parity.running.lookups import file_digest, relative_name

FORMAT = 1
_MARK = "A recording by parity functions."
_NOTICE = f"{_MARK} It holds the arguments of every call, those of your own scripts too, and R's answers."


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    notice: str = _NOTICE
    versions: dict[str, str]
    # The SHA-256 of each of the library's files and of each script of calls.
    sources: dict[str, str]
    budget: int
    seed: int
    # All the library's functions, ported or not.
    names: list[str]
    notices: list[str]
    # The SHA-256 of the other file, uncompressed.
    calls: str = ""


def files_of(code: RCode, folder: Path) -> Files:
    """Several libraries may share a folder."""
    return Files(folder / f"{code.name}.functions.json", folder / f"{code.name}.calls.json.xz")


def sources_of(code: RCode) -> dict[str, str]:
    """By names that are the same wherever the project lies."""
    home = code.folder or (code.files[0].parent if code.files else None)
    return {
        f"--calls {path.name}"
        if path in code.scripts or not home
        else relative_name(path, home): file_digest(path)
        for path in code.sources()
    }


def require_room(code: RCode, folder: Path) -> None:
    files_of(code, folder).require_room(_MARK)


def save(header: Header, explored: list[Explored], code: RCode, folder: Path) -> None:
    content = msgspec.json.encode(explored)
    files_of(code, folder).save(msgspec.structs.replace(header, calls=sha256(content).hexdigest()), content)


def load(code: RCode, folder: Path) -> tuple[Header, list[Explored]]:
    files = files_of(code, folder)
    if not files.header.is_file():
        raise RecordingError(f"There is no recording of {code.name} in {os.path.relpath(folder)}.")
    with files.explaining_damage():
        header = files.read_header(Header, FORMAT)
        explored = msgspec.json.decode(files.read_body(header.calls), type=list[Explored])
    now = sources_of(code)
    # The calls of a script are in the recording, so it need not be named again.
    before = {name: state for name, state in header.sources.items() if name in now or name[:7] != "--calls"}
    if changed := sorted(name for name, _ in before.items() ^ now.items()):
        raise RecordingError(
            f"The recording of {code.name} is stale: {changed[0]} has changed since it was made."
        )
    return header, explored
