import pytest

from parity.running.experiments import Settings
from parity.running.runner import run_experiments
from parity.studies.catalogue import EXPERIMENTS, STUDIES


@pytest.fixture(scope="session")
def quick_results(request, pytestconfig):
    """The quick profile of the experiments that the selected tests need. Its store outlives the session."""
    wanted = {mark.args[0] for item in request.session.items for mark in item.iter_markers("experiment")}
    experiments = [experiment for experiment in EXPERIMENTS if experiment.name in wanted or "all" in wanted]
    return run_experiments(experiments, Settings(), pytestconfig.cache.mkdir("suite"), studies=STUDIES)
