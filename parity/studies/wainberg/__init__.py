"""Wainberg, Alipanahi and Frey (2016), Are Random Forests Truly the Best Classifiers?"""

from parity.running.experiments import Experiment
from parity.studies.wainberg import tables
from parity.studies.wainberg.partitions import PartitionsExperiment
from parity.studies.wainberg.rerun.experiment import RerunExperiment

EXPERIMENTS: tuple[Experiment, ...] = (*tables.EXPERIMENTS, PartitionsExperiment(), RerunExperiment())
