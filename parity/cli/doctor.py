"""`parity doctor`."""

from contextlib import closing

import typer

from parity.errors import MissingDataError


def doctor() -> None:
    """Show which R and packages are loaded, and how to mend what is missing. Exits 1 if any is."""
    from parity.datasets.benchmark import results_path
    from parity.running.environment import R_PACKAGES
    from parity.running.executors import LocalExecutor

    with closing(LocalExecutor(1)) as executor:
        found = executor.environment([])
    versions = {**found.python, "R": "", **dict.fromkeys(R_PACKAGES, ""), **found.r, "R home": found.r_home}
    for name, version in versions.items():
        print(f"{name:<14}{version or 'missing'}")

    faults = [f"Install {name}: pip install {name}" for name, version in found.python.items() if not version]
    if lack := found.lack(R_PACKAGES):
        faults.append(lack)
    notes = [
        f"The replays and tests follow {name} {followed}; with {found.r[name]} they may differ from R."
        for name, followed in FOLLOWED.items()
        if found.r.get(name) and not found.r[name].startswith(followed)
    ]
    try:
        print(f"{'benchmark':<14}{results_path(None).parent}")
    except MissingDataError as error:
        print(f"{'benchmark':<14}missing")
        notes.append(str(error))
    print()
    print("\n".join(faults + notes) or "All is in place.")
    raise typer.Exit(1 if faults else 0)


FOLLOWED = {"R": "4.4", "randomForest": "4.7-1.2", "RSNNS": "0.4-17"}
