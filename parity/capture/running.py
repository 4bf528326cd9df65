"""Running one script, in its own process and unchanged, and recording what it does."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from parity.capture import probe
from parity.capture.assembling import add_notes
from parity.capture.failures import describe_failure
from parity.capture.notebooks import Language, as_text, is_utf8, read_code
from parity.capture.process import new_notes
from parity.capture.python_notes import read_python_notes
from parity.capture.r_notes import Note, read_r_notes
from parity.capture.recording import Recording
from parity.capture.secrets import hidden
from parity.capture.written import changed_files, read_written, snapshot
from parity.errors import InputError, RUnavailableError
from parity.r.session import SCRIPTS
from parity.running.lookups import read_log, relative_name

MOST_OUTPUT = 20 * 10**6
_DRIVER = """local({
  sys.source(file.path(Sys.getenv("PARITY_R_SCRIPTS"), "trace", "start.R"), environment())
  start
}, new.env(parent = baseenv()))()
"""


@dataclass(frozen=True)
class Setting:
    """Where and how both scripts run."""

    # None for each script's own folder.
    cwd: Path | None = None
    arguments: tuple[str, ...] = ()
    python: str | None = None
    rscript: str | None = None
    r_profile: Path | None = None
    time_limit: float = 600
    # Told the statement that is running and the seconds so far, twice a second.
    progress: Callable[[str, float], None] | None = None

    def folder_of(self, script: Path) -> Path:
        return (self.cwd or script.absolute().parent).resolve()


def record(language: Language, script: Path, setting: Setting) -> Recording:
    code, folder = read_code(script, language), setting.folder_of(script)
    name = script_name(script, folder)
    recording = Recording(language, name, {name: code.text}, code.cells)
    folders = [folder, script.absolute().parent.resolve()]
    with new_notes() as notes:
        (notes.folder / "code").write_bytes(code.content)
        command, variables = (_r_command if language == "R" else _python_command)(notes.folder, name, setting)

        def meanwhile(seconds: float) -> None:
            _require_little_output(notes.folder, name)
            if setting.progress:
                setting.progress(_running(recording, notes.folder, folder), seconds)

        before = snapshot(folders)
        status = notes.run(command, folder, variables, setting.time_limit, meanwhile)
        changed = changed_files(before, snapshot(folders))
        _require_little_output(notes.folder, name)
        end = _read_notes(recording, notes.folder, folder)
        errors = as_text((notes.folder / "stderr").read_bytes()[-4000:])
        if end.get("unreadable") and not is_utf8(code.content):
            raise InputError(f"{script} cannot be read whole: {end.get('error')}. Save it as UTF-8.")
        written = [*changed, *_note_lookups(recording, notes.folder, folder)]
        recording.written = list(read_written(written, recording, folder))
        for file in sorted({each.file for each in recording.statements} - {name}):
            recording.sources[file] = as_text((folder / file).read_bytes())
        if status != 0 or not end:
            place = _place_of_failure(recording, end, folder) or _running(recording, notes.folder, folder)
            recording.lacks_package = bool(end.get("lacks_package"))
            problem = describe_failure(recording, status, end.get("error"), errors, setting, folder)
            recording.error = f"{place}: {hidden(problem, recording.secrets)}"
    return recording


def script_name(script: Path, folder: Path) -> str:
    return relative_name(script.absolute().parent.resolve() / script.name, folder)


def find_rscript(given: str | None) -> str:
    """The one that was named; or else that of rpy2's R, of this environment, or on the PATH."""
    if given:
        return _executable(given, "--rscript")
    homes = [Path(os.environ["R_HOME"]) / "bin"] if os.environ.get("R_HOME") else []
    for folder in (*homes, Path(sys.executable).parent, None):
        if found := shutil.which("Rscript", path=folder):
            return found
    raise RUnavailableError(
        "This needs R, and there is no Rscript on the PATH. Install R, name yours with --rscript, or "
        "judge the port against a recording with --replay."
    )


def find_python(given: str | None) -> str:
    return _executable(given, "--python") if given else sys.executable


def _executable(given: str, option: str) -> str:
    if not (found := shutil.which(given)):
        raise InputError(f"{option} names {given}, which is no program.")
    # A link is not followed: a virtual environment's python is one.
    return os.path.abspath(found)


def _r_command(notes: Path, script: str, setting: Setting) -> tuple[list[str], dict[str, str]]:
    (notes / "driver.R").write_text(_DRIVER)
    command = [find_rscript(setting.rscript), "--no-init-file", str(notes / "driver.R"), *setting.arguments]
    # R reads these as it starts. The script sees the user's own, which r_scripts/trace/start.R puts back.
    at_start = {
        # R's temporary folder goes with the notes, even if R is killed.
        "TMPDIR": str(notes),
        # The probes call BLAS, whose threads would otherwise spin from one statement to the next.
        "OMP_WAIT_POLICY": os.environ.get("OMP_WAIT_POLICY", "passive"),
        # Each collection of garbage also walks through the probes, so R gets 32 MB more room between two.
        "R_VSIZE": os.environ.get("R_VSIZE", "96M"),
    }
    return command, {
        **at_start,
        **{f"PARITY_TRACE_{name}": os.environ.get(name, "") for name in at_start},
        "PARITY_R_SCRIPTS": str(SCRIPTS),
        "PARITY_TRACE_NOTES": str(notes),
        "PARITY_TRACE_SCRIPT": script,
        "PARITY_TRACE_CODE": str(notes / "code"),
        "PARITY_TRACE_PROFILE": str(setting.r_profile.resolve()) if setting.r_profile else "",
    }


def _python_command(notes: Path, script: str, setting: Setting) -> tuple[list[str], dict[str, str]]:
    start = Path(probe.__file__).with_name("start.py")
    command = [find_python(setting.python), "-B", str(start), str(notes), str(notes / "code"), script]
    return [*command, *setting.arguments], {"MPLBACKEND": "Agg"}


def _require_little_output(notes: Path, script: str) -> None:
    if (notes / "stdout").stat().st_size > MOST_OUTPUT:
        raise InputError(
            f"{script} printed more than {MOST_OUTPUT // 10**6} MB. Have it write large results to a file."
        )


def _running(recording: Recording, notes: Path, folder: Path) -> str:
    marker = notes / "running"
    last = os.fsdecode(marker.read_bytes() if marker.exists() else b"").rstrip("\n").rpartition("\n")[2]
    line, _, file = last.partition(" ")
    return recording.place_at(relative_name(Path(file), folder), int(line)) if file else recording.script


def _read_notes(recording: Recording, notes: Path, folder: Path) -> Note:
    (notes / "log").touch()
    output = (notes / "stdout").read_bytes()
    with (notes / "log").open("rb") as log:
        read = read_r_notes(log) if recording.language == "R" else read_python_notes(log)
        end = add_notes(recording, read, output, folder)
    recording.variables, recording.secrets = end.get("variables", []), end.get("secrets", {})
    recording.packages = _r_packages(recording, end) if recording.language == "R" else end.get("versions", {})
    return end


def _r_packages(recording: Recording, end: Note) -> dict[str, str]:
    """R, and the packages that the script attached or called. R's own have its version."""
    loaded = end.get("versions", {})
    used = {*end.get("attached", ()), *(call.package for each in recording.statements for call in each.calls)}
    own = loaded.get("base", "unknown")
    return {"R": own} | {name: loaded[name] for name in sorted(used) if loaded.get(name, own) != own}


def _note_lookups(recording: Recording, notes: Path, folder: Path) -> Iterable[Path]:
    """Returns the files that were seen to be written, which may lie anywhere."""
    if not (notes / "lookups").exists():
        names = [each.name for each in recording.opened if each.writes]
    else:
        usage = read_log(notes / "lookups", folder)
        recording.lookups, names = usage.lookups, sorted(usage.written)
        recording.variables = [each.name for each in usage.lookups if each.kind == "variable"]
    is_hidden = [any(part.startswith(".") and part != ".." for part in Path(name).parts) for name in names]
    return [
        Path(os.path.abspath(folder / name))
        for name, hidden in zip(names, is_hidden, strict=True)
        if not hidden
    ]


def _place_of_failure(recording: Recording, end: Note, folder: Path) -> str | None:
    if end.get("place"):
        return recording.place_at(relative_name(Path(end["place"][0]), folder), end["place"][1])
    return recording.place(recording.statements[end["site"] - 1]) if "site" in end else None
