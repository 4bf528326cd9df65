"""The versions that results depend on."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import metadata

from parity import r
from parity.running.source_digest import package_digest
from parity.running.tasks import Task, Value

PYTHON_PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "torch", "numba")
R_PACKAGES = ("randomForest", "RSNNS", "moments", "e1071", "kernlab", "nnet", "C50", "mlbench")


@dataclass(frozen=True)
class Environment:
    python: dict[str, str]
    # R, rpy2 and R's packages; "" for one that is missing. Empty without R.
    r: dict[str, str]
    r_home: str
    r_problem: str | None
    source: str

    def versions_for(self, r_packages: tuple[str, ...]) -> list[str]:
        names = ("R", "rpy2", *r_packages) if r_packages else ()
        return [*self.python.values(), *(self.r.get(name, "") for name in names)]

    def lack(self, r_packages: Iterable[str]) -> str | None:
        """What is missing for a task that needs these packages, and how to get it."""
        missing = [name for name in r_packages if not self.r.get(name)]
        if not missing:
            return None
        if self.r_problem:
            return self.r_problem
        quoted = ", ".join(f'"{name}"' for name in missing)
        return (
            f"R lacks {', '.join(missing)}. Run `make env` in a clone, or install.packages(c({quoted})) in R."
        )

    def differences(self, other: "Environment") -> list[str]:
        ours, theirs = ({**each.python, **each.r, "r-parity's source": each.source} for each in (self, other))
        return [
            f"{name} is {theirs.get(name) or 'missing'} there and {ours.get(name) or 'missing'} here"
            for name in {**ours, **theirs}
            if ours.get(name) != theirs.get(name)
        ]


def probe_task(r_packages: Iterable[str] = ()) -> Task:
    """Runs in a worker, so that the main process never holds an R. Its value builds an `Environment`."""
    return Task("environment", probe, {"r_packages": list(dict.fromkeys([*R_PACKAGES, *r_packages]))}, "")


def probe(r_packages: list[str]) -> Value:
    python = {
        "platform": f"{platform.system()} {platform.machine()}",
        "Python": platform.python_version(),
        **{name: _installed_version(name) for name in PYTHON_PACKAGES},
    }
    versions, home, problem = {}, "", r.unavailable_reason()
    if problem is None:
        session = r.call("session.R", "describe_session", r_packages)
        packages = {name: version[0] for name, version in session["packages"].items()}
        versions, home = (
            {"R": session["version"][0], "rpy2": _installed_version("rpy2"), **packages},
            session["home"][0],
        )
    return {"python": python, "r": versions, "r_home": home, "r_problem": problem, "source": package_digest()}


def session_info(r_packages: list[str]) -> Value:
    return {"text": r.call("session.R", "session_info", r_packages)[0]}


def _installed_version(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return ""
