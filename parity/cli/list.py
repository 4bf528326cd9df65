"""`parity list`."""


def list() -> None:
    """List the studies and their experiments."""
    from parity.studies.catalogue import STUDIES, select

    for study, title in STUDIES.items():
        print(f"{study}: {title}")
        for experiment in select([study]):
            print(f"  {experiment.name:<21} {experiment.title}")
