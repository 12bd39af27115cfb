"""Networks: their pairs, costs, trees and mosaics beside scikit-image's and SciPy's."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from skimage.graph import MCP_Geometric

import wayfield

LINE = np.ones((1, 9), bool)


class Study:
    """A seeded map with walls and areas, and a whole field from each area by scikit-image."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        shape = rng.integers(60, 170, 2)
        noise = ndimage.gaussian_filter(rng.normal(size=(2, *shape)), (0, 3, 3))
        self.cost = np.exp(8 * noise[0])
        self.cost[noise[1] > np.quantile(noise[1], 0.8)] = np.inf
        if seed % 3 == 0:
            self.cost[:, shape[1] // 3] = np.inf
        labels = np.zeros(shape, int)
        for number in range(1, 15):
            (row, col), (rows, cols) = rng.integers(0, shape), rng.integers(1, 14, 2)
            labels[row : row + rows, col : col + cols] = number
        self.labels = np.where(np.isfinite(self.cost), labels, 0)
        self.areas = [self.labels == number for number in np.unique(self.labels)[1:]]
        self.searches = [MCP_Geometric(self.cost) for _ in self.areas]
        starts = zip(self.searches, self.areas, strict=True)
        self.fields = np.array([it.find_costs(np.argwhere(area))[0] for it, area in starts])
        self.matrix = np.array([[it[area].min() for area in self.areas] for it in self.fields])
        self.grid = wayfield.Grid(cost=self.cost, moves=8, corners="squeeze", charge="mean")

    def neighbours(self):
        nearest = np.where(np.isfinite(self.fields.min(axis=0)), self.fields.argmin(axis=0), -1)
        touch = set()
        for place in range(len(self.areas)):
            around = nearest[ndimage.binary_dilation(nearest == place, np.ones((3, 3)))]
            touch |= {(place, int(other)) for other in around if other > place}
        return sorted(pair for pair in touch if not self.passes_a_third_area(*pair))

    def passes_a_third_area(self, one, other):
        distances = np.where(self.areas[other], self.fields[one], np.inf)
        path = self.searches[one].traceback(np.unravel_index(distances.argmin(), distances.shape))
        return len(set(self.labels[tuple(np.transpose(path))]) - {0}) > 2

    def check(self, network, pairs):
        assert network.pairs.tolist() == sorted(map(list, pairs))
        assert_allclose(network.costs, self.matrix[tuple(network.pairs.T)], rtol=1e-12)
        linked = np.zeros_like(self.matrix)
        linked[tuple(network.pairs.T)] = 1
        count, group = connected_components(linked, directed=False)
        assert network.groups == [np.flatnonzero(group == it).tolist() for it in range(count)]
        detours = [self.fields[a] + self.fields[b] - self.matrix[a, b] for a, b in pairs]
        mosaic = np.min(detours, axis=0)
        assert_allclose(network.mosaic(), mosaic, rtol=1e-9, atol=1e-9)
        assert_allclose(network.mosaic(7.5), np.where(mosaic <= 7.5, mosaic, np.inf), atol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_a_network_equals_what_scikit_image_and_scipy_give(seed):
    study = Study(seed)
    matrix, grid, labels = study.matrix, study.grid, study.labels
    joined = [(a, b) for a, b in np.argwhere(np.isfinite(matrix)).tolist() if a < b]
    study.check(grid.network(labels), study.neighbours())
    study.check(grid.network(labels, join="all"), joined)

    tree = minimum_spanning_tree(np.triu(np.where(np.isfinite(matrix), matrix, 0)))
    study.check(grid.network(labels, join="tree"), np.sort(np.transpose(tree.nonzero())).tolist())

    limit = 1.01 * np.median(matrix[np.isfinite(matrix)])
    near = [pair for pair in study.neighbours() if matrix[pair] <= limit]
    study.check(grid.network(labels, limit=limit), near)
    rank = matrix.argsort(axis=1).argsort(axis=1)
    kept = [(a, b) for a, b in joined if min(rank[a, b], rank[b, a]) <= 2]
    study.check(grid.network(labels, join="all", keep=2), kept)


def test_one_way_steps_give_a_link_each_way_and_no_tree():
    grid, places = wayfield.Grid(cost=[[5, 1, 1]]), [(0, 0), (0, 2)]
    network = grid.network(places)
    assert (network.pairs.tolist(), network.costs.tolist()) == ([[0, 1], [1, 0]], [2, 6])
    assert "2 one-way links" in repr(network)
    with pytest.raises(ValueError, match=r"join cannot be tree.*charge"):
        grid.network(places, join="tree")


def test_routes_know_their_places_and_outlive_an_edit():
    grid = wayfield.Grid(LINE.copy())
    network = grid.network([(0, 8), (0, 0), (0, 3)])
    grid.set((0, 1), passable=False)
    ends = [(it.start_index, it.goal_index, it.cost) for it in network.routes]
    assert ends == [(0, 2, 5), (1, 2, 3)]
    assert not network.mosaic().distance.any()


def test_a_blocked_place_is_named_or_snapped():
    grid, places = wayfield.Grid([[1, 1, 1, 0]]), [(0, 0), (0, 3)]
    with pytest.warns(UserWarning, match="a blocked place has no links: cell:0,3"):
        network = grid.network(places)
    assert (network.pairs.shape, network.groups) == ((0, 2), [[0], [1]])
    assert np.isinf(network.mosaic()).all()
    network = grid.network(places, snap=1)
    assert (network.costs.tolist(), network.snapped) == ([2], {(0, 3): (0, 2)})


def test_labels_may_have_gaps_and_no_data(tmp_path):
    labels = np.ma.masked_equal([[7, 7, 0, np.nan, -9, 0, 2, 0, 7]], -9)
    wayfield.Grid(LINE).network(labels).save(tmp_path / "links.csv")
    assert (tmp_path / "links.csv").read_text() == "from,to,cost,length,group\n2,7,2,2,0\n"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"places": LINE}, "scipy.ndimage.label"),
        ({"places": np.full(LINE.shape, 1.5)}, r"has 1.5 at \(0, 0\)"),
        ({"places": np.full(LINE.shape, -1)}, r"has -1 at \(0, 0\)"),
        ({"places": np.full(LINE.shape, 2**31)}, "whole numbers from 1"),
        ({"join": "star"}, "neighbours, tree, all"),
        ({"keep": 0}, "keep must be"),
        ({"keep": 1.5}, "keep must be"),
        ({"limit": np.nan}, "limit"),
    ],
)
def test_bad_arguments_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        wayfield.Grid(LINE).network(**{"places": [(0, 0), (0, 8)]} | options)


def test_the_margin_of_a_mosaic_is_a_distance():
    network = wayfield.Grid(np.ones((4, 2), bool)).network([(0, 0), (0, 1)])
    with pytest.raises(ValueError, match="must be 0 or more"):
        network.mosaic(-1)
    with pytest.raises(ValueError, match="must be a distance, not 5%"):
        network.mosaic("5%")
    with pytest.raises(ValueError, match="must be a distance, not 5%"):
        network.mosaic().polygons("5%").__geo_interface__  # noqa: B018
    [feature] = network.mosaic(2).polygons(99).__geo_interface__["features"]
    assert feature["properties"] == {"from": 0, "to": 2}


def test_a_mosaic_is_outlined_at_its_own_margin(tmp_path):
    np.save(tmp_path / "cost.npy", np.ones((4, 2)))
    grid = wayfield.read(cost=tmp_path / "cost.npy", speed=1 / 60, unit="min")
    network, path = grid.network([(0, 0), (0, 1)]), tmp_path / "outline.geojson"
    for options, end in [({}, 2), ({"unit": "s"}, 120), ({"within": 1}, 1)]:
        network.mosaic(2).save(path, **options)
        [feature] = json.loads(path.read_text())["features"]
        assert feature["properties"] == {"from": 0, "to": pytest.approx(end)}
    with pytest.raises(ValueError, match=r"add within=?, the longest detour"):
        network.mosaic().save(path)


def test_a_pickled_network_can_still_be_saved_and_merged(tmp_path):
    network = wayfield.Grid(np.ones((3, 9), bool)).network([(0, 0), (2, 4), (0, 8)], join="tree")
    other = pickle.loads(pickle.dumps(network))
    assert_array_equal(pickle.loads(pickle.dumps(other.mosaic(2))), network.mosaic(2))
    other.save(tmp_path / "links.json")
    saved = json.loads((tmp_path / "links.json").read_text())
    assert [it["cells"] for it in saved] == [it.cells.tolist() for it in other.routes]
