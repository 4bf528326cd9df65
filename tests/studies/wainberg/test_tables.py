import pytest

from parity.results import Status, Verdict
from parity.running.experiments import Settings
from parity.running.tasks import Outcomes
from parity.studies.wainberg.tables import EXPERIMENTS, TABLE_1, TABLE_3, printed

SETTINGS = Settings()
each_experiment = pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda each: each.name)


def run(experiment, engines=("R", "Python")):
    tasks = experiment.plan(SETTINGS)
    values = {task.name: task.function(**task.arguments) for task in tasks if task.engine in engines}
    return Outcomes(values, skipped={task.name: "Install it." for task in tasks if task.name not in values})


@pytest.mark.r
@pytest.mark.data
@each_experiment
def test_both_languages_agree_and_reproduce_the_paper(experiment):
    judgement = experiment.judge(SETTINGS, run(experiment))
    assert [each.id for each in judgement.comparisons if each.passed] == [
        check.id for check in experiment.checks(SETTINGS)
    ]
    assert {claim.id: claim.status for claim in judgement.claims} == dict.fromkeys(
        experiment.claimed(), Status.REPRODUCED
    )
    assert all(claim.evidence.startswith("In R and in Python") for claim in judgement.claims)


@pytest.mark.r
@pytest.mark.data
def test_a_wrong_cell_in_one_language_fails_the_comparison_and_the_claim():
    outcomes = run(TABLE_3)
    wrong = outcomes["tests/Python"]
    wrong["values"][wrong["rows"].index("svm_C"), wrong["columns"].index("wilcoxon_p")] = 0.7
    judgement = TABLE_3.judge(SETTINGS, outcomes)
    assert [each.id for each in judgement.comparisons if each.failed] == ["wainberg-table3/tests"]
    assert judgement.claims[0].status == Status.NOT_REPRODUCED
    assert "svm_C, signed rank is 0.7 for a printed 0.8" in judgement.claims[0].evidence


@pytest.mark.data
@each_experiment
def test_without_r_the_claims_rest_on_python_and_no_comparison_passes(experiment):
    judgement = experiment.judge(SETTINGS, run(experiment, ["Python"]))
    assert {each.verdict for each in judgement.comparisons} == {Verdict.NOT_RUN}
    assert all(claim.evidence.startswith("In Python alone") for claim in judgement.claims)


@pytest.mark.data
def test_with_no_result_no_claim_is_judged():
    assert {claim.status for claim in TABLE_1.judge(SETTINGS, run(TABLE_1, [])).claims} == {Status.NOT_RUN}


def test_every_classifier_has_a_family():
    names = [str(column) for column in range(printed.CLASSIFIERS)]
    families = printed.families(names)
    assert (sorted(families), len(set(families.values()))) == (sorted(names), 17)
