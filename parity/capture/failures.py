"""Why a script failed, and the option that may let it run."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from parity.capture.recording import Recording

if TYPE_CHECKING:
    from parity.capture.running import Setting

_LINES_SHOWN = 6
_LACKS_PACKAGE = ("ModuleNotFoundError", "ImportError", "there is no package called")
_LACKS_FILE = ("FileNotFoundError", "cannot open", "does not exist", "No such file")
_READS_ARGUMENTS = {"commandArgs", "argv", "parse_args", "parse_known_args", "docopt", "command"}


def describe_failure(
    recording: Recording, status: int | None, error: str | None, stderr: str, setting: "Setting", folder: Path
) -> str:
    if status is None:
        return f"It was stopped after {setting.time_limit:g} seconds (see --time-limit)."
    last_lines = "\n".join(stderr.strip().splitlines()[-_LINES_SHOWN:])
    if error and error.removeprefix("SystemExit: ").isdigit():
        # argparse and its kin have said why on standard error.
        error = None
    problem = error or f"It ended with status {status}. {last_lines}".strip()
    return "\n".join([problem, *_advice(recording, f"{problem}\n{last_lines}", setting, folder)])


def _advice(recording: Recording, message: str, setting: "Setting", folder: Path) -> Iterator[str]:
    is_r = recording.language == "R"
    if recording.lacks_package or any(sign in message for sign in _LACKS_PACKAGE):
        option = "--rscript" if is_r else "--python"
        if not (setting.rscript if is_r else setting.python):
            program = passed_over(recording.language) or "EXE"
            yield f"If the script has an environment of its own, run it there with {option} {program}."
    elif any(sign in message for sign in _LACKS_FILE) and not setting.cwd:
        yield (
            "It ran in its own folder. If its paths start elsewhere, as at the project's root, give "
            "--cwd DIR."
        )
    names = {name for each in recording.statements for name in (*each.called, *each.fields, *each.reads)}
    if names & _READS_ARGUMENTS and not setting.arguments:
        yield "It reads its command line. Give its arguments last, after --."
    if is_r and not setting.r_profile:
        for profile in (folder / ".Rprofile", Path.cwd() / ".Rprofile"):
            if profile.is_file():
                yield (
                    "Its .Rprofile was not read. If it needs that, give --r-profile "
                    f"{os.path.relpath(profile)}."
                )
                break


def passed_over(language: str) -> str | None:
    """The Rscript or the activated environment's python that a shell would run, if it is not r-parity's
    own."""
    own = Path(sys.executable).parent
    if language == "R":
        found, ours = shutil.which("Rscript"), shutil.which("Rscript", path=own)
        return found if found and ours and not os.path.samefile(found, ours) else None
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    found = shutil.which("python", path=Path(active, "bin")) if active else None
    return found if found and not Path(found).parent.samefile(own) else None
