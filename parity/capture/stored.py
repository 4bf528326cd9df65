"""R's side of a trace on disk: a short file that says what was run, and a compressed one with its values.

`SCRIPT.trace.json` has `format`, `notice`, `versions`, the SHA-256 of the `values`, and `inputs`. Those are
the `request`, the `lookups` as in parity/recording/tape.py, and `own_variables`, which R set itself, as from
`.Renviron`. `SCRIPT.values.json.gz` has the statements, results and intermediate values as JSON, so reading
it runs no code. A script that does the same again gives the same bytes.
"""

import gzip
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import msgspec

from parity.capture import encoding
from parity.capture.inputs import Inputs, Request, first_change
from parity.capture.recording import Recording, Written
from parity.capture.secrets import concealing, hidden, numbers_among, revealing
from parity.capture.storage import BAD_COMPRESSION, Files
from parity.errors import RecordingError

FORMAT = 1
_NOTICE = (
    "A recording by parity trace. It holds your data: the R code, and the values that it printed, wrote and "
    "computed. Share it only as you would share those."
)
_SAVED_BY_R = (".rds", ".rda", ".rdata")


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    notice: str = _NOTICE
    inputs: Inputs
    versions: dict[str, str]
    # The SHA-256 of the other file, uncompressed.
    values: str


def files_of(script: str, folder: Path) -> Files:
    """Several scripts may share a folder."""
    name = Path(script).name
    return Files(folder / f"{name}.trace.json", folder / f"{name}.values.json.gz")


def require_room(script: str, folder: Path) -> None:
    files_of(script, folder).require_room("by parity trace")


def save(recording: Recording, inputs: Inputs, folder: Path) -> None:
    inherited = {name: value for name, value in recording.secrets.items() if os.environ.get(name) == value}
    # What the code itself sets, as with Sys.setenv(TZ = "UTC"), is no secret, and could not be put back.
    typed = recording.texts
    secrets = {name: value for name, value in recording.secrets.items() if value not in typed} | inherited
    written = [*map(_uncompressed, recording.written)] if secrets else recording.written
    kept = replace(recording, written=written, lookups=[], variables=[], secrets={})
    content = encoding.encode(kept, concealing(secrets), numbers_among(inherited))
    header = Header(
        inputs=_spelled(inputs, concealing(inherited)),
        versions=recording.packages,
        values=sha256(content).hexdigest(),
    )
    files_of(recording.script, folder).save(header, content)


def load(request: Request, folder: Path, run_folder: Path) -> Recording:
    files = files_of(request.script, folder)
    if not files.header.is_file():
        raise RecordingError(f"There is no recording of {Path(request.script).name} in {folder}.")
    with files.explaining_damage():
        header = files.read_header(Header, FORMAT)
        noted = [*header.inputs.lookups, *header.inputs.own_variables]
        variables = sorted(each.name for each in noted if each.kind == "variable")
        reveal = revealing(variables)
        if changed := first_change(_spelled(header.inputs, reveal), request, run_folder):
            changed = hidden(changed, {name: os.environ.get(name, "") for name in variables})
            raise RecordingError(
                f"The recording of {request.script} is stale: {changed} has changed since it was made."
            )
        return replace(encoding.decode(files.read_body(header.values), reveal), variables=variables)


def _spelled(inputs: Inputs, spell: Callable[[str], str]) -> Inputs:
    """A path may hold a variable's value."""
    lookups = [
        each
        if each.kind == "variable"
        else msgspec.structs.replace(each, name=spell(each.name), pattern=spell(each.pattern))
        for each in inputs.lookups
    ]
    return msgspec.structs.replace(inputs, lookups=lookups)


def _uncompressed(file: Written) -> Written:
    """So that a value can be found in it. R's files are read either way."""
    with suppress(*BAD_COMPRESSION):
        if file.name.lower().endswith(_SAVED_BY_R):
            return replace(file, content=gzip.decompress(file.content))
    return file
