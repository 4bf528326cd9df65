"""`parity compare`: R against Python on a user's table, with a built-in model or with their own code."""

from pathlib import Path

from parity.porting.inputs import Inputs, load_inputs
from parity.porting.model_comparison import ModelComparison
from parity.porting.own_code import OwnCode
from parity.running.experiments import Experiment, Settings

__all__ = ["experiments_for", "reopen"]


def experiments_for(inputs: Inputs) -> tuple[list[Experiment], Settings]:
    experiment = ModelComparison(inputs) if inputs.options.model else OwnCode(inputs)
    return [experiment], Settings(seed=inputs.options.seed)


def reopen(folder: Path) -> tuple[list[Experiment], Settings]:
    """The experiment of the run in `folder`, from the copy of its inputs there."""
    return experiments_for(load_inputs(folder))
