"""Workers import these by name, so they cannot live in a test's own file."""

from parity.learners import forest, mlp


def replay_with_wrong_nodesize(problem, seed, arguments):
    return forest.REPLAY.fit(problem, seed, {**arguments, "nodesize": 5})


def network_with_wrong_rate(problem, seed, arguments):
    return mlp.TORCH.fit(problem, seed, {**arguments, "learn_rate": 0.21})
