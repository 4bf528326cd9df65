"""R's side of a trace: run, run and stored, or replayed."""

import os
import shlex
from dataclasses import dataclass, field, replace
from pathlib import Path

from parity.capture import stored
from parity.capture.inputs import Request, inputs_of, request_of
from parity.capture.recording import Recording
from parity.capture.running import Setting, find_rscript, record
from parity.errors import RecordingError, RUnavailableError
from parity.porting.trace.sides import PICTURES
from parity.recording import current
from parity.running.lookups import RECORDINGS, digest, relative_name


@dataclass(frozen=True)
class RSide:
    recording: Recording
    is_replayed: bool = False
    notices: list[str] = field(default_factory=list)


def r_side(
    script: Path,
    port: Path,
    setting: Setting,
    record_in: str | os.PathLike[str] | None,
    replay_from: str | os.PathLike[str] | None,
) -> RSide:
    """pytest's options say whether to record or replay, and a folder that is given says where."""
    __tracebackhide__ = True
    test, given = current.test, replay_from if record_in is None else record_in
    request = request_of(script, setting)
    if given is not None:
        folder, mode = Path(given), "replay" if record_in is None else "record"
    elif test:
        folder, mode = _beside(test.file, script, request), "auto"
    else:
        return RSide(record("R", script, setting))
    if test and test.mode != "auto":
        mode = test.mode
    if mode == "record":
        return _recorded(script, request, setting, folder)
    why_not_live = ""
    if mode == "auto":
        try:
            find_rscript(setting.rscript)
        except RUnavailableError:
            why_not_live = " There is no Rscript on the PATH."
        else:
            live = record("R", script, setting)
            if not (live.lacks_package and folder.is_dir()):
                return RSide(live)
            why_not_live = " The R that is here lacks a package."
    try:
        recording = stored.load(request, folder, setting.folder_of(script))
    except RecordingError as error:
        command = (
            f"pytest --parity-record {shlex.quote(str(test.file))}"
            if test
            else _command(script, port, setting, folder)
        )
        raise RecordingError(
            f"{error}\nTo renew it, run `{command}` where R is installed, and commit the folder "
            f"{os.path.relpath(folder)}.{why_not_live}"
        ) from None
    notice = (
        f"R's side was replayed from {os.path.relpath(folder)}, as R {recording.packages.get('R')} gave it."
    )
    return RSide(recording, True, [notice])


def _beside(test_file: Path, script: Path, request: Request) -> Path:
    """The code is no part of the name, so that a renewed recording takes the place of the old one."""
    home = test_file.parent.resolve()
    key = [relative_name(script.resolve(), home), request.script, request.arguments, request.profile]
    return home / RECORDINGS / f"trace-{digest(key)[:16]}"


def _recorded(script: Path, request: Request, setting: Setting, folder: Path) -> RSide:
    find_rscript(setting.rscript)
    stored.require_room(request.script, folder)
    recording = record("R", script, setting)
    if recording.error:
        return RSide(recording, notices=["Nothing was recorded, as R's script failed."])
    inputs = inputs_of(recording, request, setting, setting.folder_of(script))
    # A picture is no result, and may hold the time at which it was drawn.
    written = [
        replace(each, content=b"") if Path(each.name).suffix.lower() in PICTURES else each
        for each in recording.written
    ]
    stored.save(replace(recording, written=written), inputs, folder)
    notice = (
        f"R's side was recorded in {os.path.relpath(folder)}. The recording holds your data and R's code."
    )
    return RSide(recording, notices=[notice])


def _command(script: Path, port: Path, setting: Setting, folder: Path) -> str:
    options = {
        "--cwd": setting.cwd,
        "--r-profile": setting.r_profile,
        "--rscript": setting.rscript,
        "--python": setting.python,
    }
    words = ["parity", "trace", script, port, "--record", folder]
    words += [word for option, value in options.items() if value for word in (option, value)]
    words += ["--", *setting.arguments] if setting.arguments else []
    return shlex.join(map(str, words))
