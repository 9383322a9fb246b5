"""Trees that scikit-learn grows, kept as plain arrays: walking, counting and pruning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from prtoolbox.algebra import Affine
from prtoolbox.base import CACHE, Array, Record, interruptible, map_rows, require, row_blocks
from prtoolbox.numerics import strided

_PATHS = CACHE // 4
"""The pairs of a row and a tree that descend together, so that their arrays stay in the cache."""

_LEVELS = 4
"""The levels that they descend before the finished ones are dropped, which costs about a level."""

_QUICK = 100_000
"""Up to this many entries in the data, a tree grows so fast that Ctrl-C can wait for it."""

_DAMAGED = "This tree is damaged: {}. Train it again."


class BinaryTree(Record, kind="tree"):
    """A tree as arrays with one entry a node. The root is node 0; children follow their parents."""

    left: Array
    """Each node's left child; -1 for a leaf."""
    right: Array
    feature: Array
    threshold: Array
    """An object goes left if its feature is at most this."""

    @staticmethod
    def of(estimator: Any) -> BinaryTree:
        """The tree of a fitted scikit-learn estimator."""
        tree = estimator.tree_
        links = tree.children_left, tree.children_right, tree.feature
        left, right, feature = (each.astype(np.int32) for each in links)
        return BinaryTree(left, right, feature, tree.threshold)

    @cached_property
    def _table(self) -> NodeTable:
        return NodeTable([self])

    def leaves(self, X: Array) -> Array:
        """The leaf that each row reaches."""
        return next(self._table.leaves(X))

    def counts(self, X: Array, nlab: Array, classes: int, weights: Array | None = None) -> Array:
        """The weight of each class among the rows that pass each node, (nodes, classes)."""
        cells = self.leaves(X) * classes + nlab
        counts = np.bincount(cells, weights, len(self.left) * classes)
        counts = counts.reshape(-1, classes).astype(float)
        for nodes in reversed(self._inner_levels):
            counts[nodes] = counts[self.left[nodes]] + counts[self.right[nodes]]
        return counts

    def pruned(self, leaf_costs: Array) -> BinaryTree:
        """The subtree of least total cost, from each node's cost as a leaf. Ties are pruned."""
        cost, left, right = np.array(leaf_costs), self.left.copy(), self.right.copy()
        for nodes in reversed(self._inner_levels):
            below = cost[left[nodes]] + cost[right[nodes]]
            cut = nodes[cost[nodes] <= below + 1e-9]  # With room for rounding.
            cost[nodes] = np.minimum(cost[nodes], below)
            left[cut] = right[cut] = -1
        return self.replace(left=left, right=right)

    @cached_property
    def _inner_levels(self) -> list[Array]:
        """The inner nodes at each depth, from the root down."""
        levels, nodes = [], np.zeros(1, np.intp)
        while len(nodes := nodes[self.left[nodes] != -1]):
            levels.append(nodes)
            nodes = np.r_[self.left[nodes], self.right[nodes]]
        return levels


class NodeTable:
    """The nodes of one or more trees, numbered through, so that rows descend many trees at once.

    A leaf is its own child, so a row that has arrived there can take further steps.
    """

    def __init__(self, trees: Sequence[BinaryTree]) -> None:
        # The trees may come from a file, and a loop among their nodes would never end.
        sizes = np.array([len(tree.left) for tree in trees])
        fields = [(tree.left, tree.right, tree.feature, tree.threshold) for tree in trees]
        if not sizes.all() or any(len(set(map(len, arrays))) > 1 for arrays in fields):
            raise ValueError(_DAMAGED.format("its nodes point outside it"))
        left, right, feature, self.threshold = map(np.concatenate, zip(*fields, strict=True))
        self.roots, self.inner = np.cumsum(sizes) - sizes, left != -1
        nodes, starts = np.arange(len(left)), np.repeat(self.roots, sizes)
        children = np.array([right, left]) + starts
        outside = (children <= nodes) | (children >= starts + np.repeat(sizes, sizes))
        if (self.inner & (outside | (feature < 0))).any():
            raise ValueError(_DAMAGED.format("its nodes point outside it"))
        self.children = np.where(self.inner, children, nodes).T.ravel()
        """The right child of node i at 2 i, and its left child at 2 i + 1."""
        self.feature, self.last_feature = feature.clip(0).astype(np.intp), feature.max()
        self.levels = min(_LEVELS, sizes.max() // 2)  # No path has more than half of the nodes.

    def leaves(self, X: Array) -> Iterator[Array]:
        """For each tree in turn, the leaf that each row reaches, in the tree's own numbering."""
        if self.last_feature >= X.shape[1]:
            raise ValueError(_DAMAGED.format("it reads a missing feature"))
        for trees in row_blocks(len(self.roots), len(X), _PATHS):
            yield from map_rows(partial(self._descend, self.roots[trees]), X, _PATHS).T

    def _descend(self, roots: Array, X: Array) -> Array:
        """The leaves that the rows reach from these roots, (rows, roots)."""
        values, (m, k) = X.ravel(), X.shape
        reached = np.repeat(roots, m)  # For each path: a pair of a root and a row.
        paths, nodes = np.arange(len(reached)), reached
        row_starts = np.tile(k * np.arange(m), len(roots))
        while len(paths):
            for _ in range(self.levels):
                tested = values.take(row_starts + self.feature.take(nodes))
                nodes = self.children.take(2 * nodes + (tested <= self.threshold.take(nodes)))
            reached[paths] = nodes
            (going,) = self.inner.take(nodes).nonzero()
            paths, nodes, row_starts = paths.take(going), nodes.take(going), row_starts.take(going)
        return reached.reshape(len(roots), m).T - roots


def grow(X: Array, y: Array, weights: Array | None, **settings: Any) -> Any:
    """scikit-learn's tree, fitted to data from `in_single_precision`, which needs no checks."""
    estimator = require("sklearn.tree").DecisionTreeClassifier(**settings)

    def fit() -> Any:
        with require("sklearn").config_context(skip_parameter_validation=True):
            return estimator.fit(X, y, sample_weight=weights, check_input=False)

    return fit() if X.size <= _QUICK else interruptible(fit)


def robust_scaling(X: Array) -> Affine:
    """The scaling to a median of 0 and an interquartile range near 1, estimated from some rows.

    scikit-learn's trees round the features to single precision, and ignore differences below 1e-7.
    The factors are powers of 2, so that a value midway between two whole numbers stays there.
    """
    sample = np.sort(strided(X, 200), axis=0).astype(float)
    lower, center, upper = sample[[len(sample) // 4, len(sample) // 2, 3 * len(sample) // 4]]
    spread = upper - lower
    flat = spread == 0
    spread[flat] = np.abs(X[:, flat] - center[flat]).max(axis=0)
    _, exponents = np.frexp(spread)
    return Affine(np.ldexp(1.0, -exponents), center)


def in_single_precision(scaling: Affine, X: Array) -> Array:
    """The scaled features as the trees take them, clipped so that they stay finite."""
    return map_rows(lambda rows: scaling.transform(rows).clip(-1e30, 1e30).astype(np.float32), X)
