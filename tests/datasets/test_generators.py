from math import comb

import numpy as np
import pytest

from parity.datasets import clouds, find_centroids, grid_points, ones_mod, random_labels, random_mlp, squares
from parity.datasets.binary import all_vectors, distances
from parity.errors import InputError


def test_a_cloud_holds_every_vector_within_its_radius():
    population = clouds()
    assert np.bincount(population.y).tolist() == [0, *[sum(comb(16, flips) for flips in range(4))] * 4]
    assert len(np.unique(population.x, axis=0)) == len(population)


def test_the_search_finds_distant_centroids_or_gives_up():
    found = find_centroids(3, 16, 9, seed=1)
    assert distances(found, found)[np.triu_indices(3, 1)].min() >= 9
    # Plotkin's bound allows no more than four.
    assert find_centroids(5, 16, 10) is None


def test_seven_ones_are_class_three():
    population = ones_mod(13)
    assert len(population) == 8192
    assert set(population.y[population.x.sum(axis=1) == 7]) == {3}


def test_random_labels_follow_their_seed():
    assert np.array_equal(random_labels(8, seed=1).y, random_labels(8, seed=1).y)
    assert not np.array_equal(random_labels(8, seed=1).y, random_labels(8, seed=2).y)
    assert set(random_labels(8).y) == {1, 2, 3, 4, 5}


def test_a_grid_without_squares_is_all_class_two():
    assert squares(0).y.tolist() == [2] * 2601
    assert set(squares(200, shrink=True).y) == {1, 2, 3, 4}


@pytest.mark.parametrize("x", [grid_points(21), all_vectors(7)], ids=["numeric", "binary"])
def test_a_random_network_is_balanced_and_its_ranks_cover_the_classes(x):
    network = random_mlp(x, seed=3)
    assert network.outputs(x).mean(axis=0) == pytest.approx(0, abs=1e-6)
    ranks = np.column_stack([network.labels(x, rank) for rank in range(1, 6)])
    assert (np.sort(ranks) == [1, 2, 3, 4, 5]).all()
    chosen = np.take_along_axis(network.outputs(x), ranks - 1, axis=1)
    assert np.diff(chosen).max() < 1e-4


def test_suppressed_classes_are_left_out_and_outputs_can_be_graded():
    x = grid_points(21)
    network = random_mlp(x, hidden=(3,), classes=4, sd=2)
    kept = network.population(x, suppress=[1])
    assert 0 < len(kept) == (network.labels(x) != 1).sum() < len(x)
    assert np.array_equal(network.outputs(x, levels=2), 1 + (network.outputs(x) >= 0))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: clouds(radius=5), "would have two classes"),
        (lambda: clouds([[0, 2]]), "zeros and ones"),
        (lambda: ones_mod(64), "from 1 to 22"),
        (lambda: squares(size=0), "size must be"),
        (lambda: random_mlp(grid_points(5)).labels(grid_points(5), rank=6), "rank must be"),
        (lambda: random_mlp(grid_points(5)).outputs(all_vectors(3)), "3 columns"),
    ],
)
def test_bad_arguments_name_their_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()
