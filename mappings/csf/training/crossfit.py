"""Training the stages of a chain so that no signal is scored by what was fitted on it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise, takewhile

import numpy as np

from prtoolbox.algebra import Mapping, Untrained
from prtoolbox.base import Array, collected_warnings, seeded
from prtoolbox.mappings.csf.logj.chaintree import fingerprint
from prtoolbox.mappings.csf.logj.flow import Block, Flow, Stages, advance, run, stages_of
from prtoolbox.mappings.csf.logj.linear import Span, centred, span_of
from prtoolbox.mappings.csf.training.folds import FoldedSet
from prtoolbox.numerics import thinned

_MOST_SAMPLES, _FEWEST_SIGNALS = 1 << 21, 1000
"""A stage learns from about so many samples of a class and of the rest, or from so many signals."""


class CrossFitted(Mapping):
    """A stage as it was trained without each fold, and last as it was trained on all signals."""

    versions: tuple[Mapping, ...]

    _internal = ("versions",)

    @property
    def who(self) -> str:
        """The stage's own name."""
        return self.versions[-1].who


def version(stages: Stages, fold: int = -1) -> Stages:
    """The stages for one fold, or by default the final ones."""
    return tuple(s.versions[fold] if isinstance(s, CrossFitted) else s for s in stages)


def projection(axes: Iterable[Array], name: str) -> CrossFitted:
    """The stage that projects on orthonormal columns, given for each version."""
    return CrossFitted(tuple(Span(Q).as_mapping(name) for Q in axes))


@advance.register
def _held_out(stage: CrossFitted, flow: Flow) -> Flow:
    """Take each row through the version of its own fold, and put the rows back in their order."""
    assert flow.folds is not None
    folds = flow.folds.repeat(flow.frames)
    order = folds.argsort(kind="stable")
    values, back = flow.values[order], order.argsort()
    parts = [
        advance(stage.versions[fold], flow.restarted(values[start:stop]))
        for fold, (start, stop) in enumerate(pairwise([0, *np.bincount(folds).cumsum().tolist()]))
        if stop > start
    ]

    def joined(blocks: Sequence[Block]) -> Block:
        return blocks[0]._replace(values=np.concatenate([block.values for block in blocks])[back])

    log_j = np.concatenate([part.partial_log_j for part in parts])[back]
    main, *aside = map(joined, zip(*((part.main, *part.aside) for part in parts), strict=True))
    after = flow.then(main, log_j, None, *aside, columns=parts[0].columns)
    return after._replace(covers_negatives=after.covers_negatives or parts[0].covers_negatives)


class ChainTrainer:
    """Cross-fits the untrained stages of a user's chains."""

    def __init__(self, training: FoldedSet) -> None:
        self.training = training
        self._after_fixed: dict[Hashable, Flow] = {}

    def train(self, stages: Stages, j: int) -> Stages:
        """The stages, with each untrained one fitted to class j, or to it against the others."""
        rows = self.training.members[j]
        done: Stages = ()
        for stage in stages:
            if not stage.untrained:
                done += (stage,)
                continue
            final = self._fit(stage, done, j, fold=-1)
            run(final, self._inputs(done, -1, rows[:1]))  # Refuses a stage with no log J.
            with collected_warnings():  # Most stages can learn nothing from a single signal.
                folds = [
                    self._fit(stage, done, j, fold) if count > 1 else final
                    for fold, count in enumerate(self.training.trains[:-1, rows].sum(axis=1))
                ]
            done += tuple(map(_aligned, zip(*folds, final, strict=True)))
        return done

    def _fit(self, U: Mapping, before: Stages, j: int, fold: int) -> Stages:
        """One version of U, trained on what the stages before it make of the fold's signals."""
        A, trains = self.training.A, self.training.trains[fold] > 0
        supervised = isinstance(U, Untrained) and U.traits.supervised
        sides = [A.nlab == j, A.nlab != j] if supervised else [A.nlab == j]
        most = max(_MOST_SAMPLES // A.shape[1], _FEWEST_SIGNALS)
        rows = np.sort(np.hstack([thinned(np.flatnonzero(trains & side), most) for side in sides]))
        B = A.take(rows)
        if before:
            flow = self._inputs(before, fold, rows)
            B = A.take(rows.repeat(len(flow.values) // len(rows))).with_data(
                flow.values, flow.columns
            )
        nlab = np.where(B.nlab == j, 0, 1)
        B = B.replace(nlab=nlab, lablist=np.array(["class", "rest"]), prior=None)
        with seeded(0):  # Its draws must not depend on which classes were fitted before it.
            first, *others = stages_of(U.fit(B.without_empty_classes()))
        if supervised:
            first = centred(first, B.data[nlab == 0].astype(float))
        return first, *others

    def _inputs(self, stages: Stages, fold: int, rows: Array) -> Flow:
        """These signals after one version of the stages, for the next stage to learn from.

        All classes and folds share the work of the fixed stages in front, if it is small to keep.
        """
        A = self.training.A
        fixed = tuple(takewhile(lambda stage: not isinstance(stage, CrossFitted), stages))
        if not fixed or A.data.size > 2 * _MOST_SAMPLES:
            return run(version(stages, fold), self.training.flow(rows))
        start = self._all_after(fixed)
        frames = start.values.reshape(len(A), -1)[rows].reshape(-1, start.columns.size)
        return run(version(stages[len(fixed) :], fold), start.restarted(frames))

    def _all_after(self, fixed: Stages) -> Flow:
        """All signals after these fixed stages. The result of each stage is kept."""
        if not fixed:
            return self.training.flow()
        if (key := fingerprint(fixed)) not in self._after_fixed:
            flow = run(fixed[-1:], self._all_after(fixed[:-1]))
            self._after_fixed[key] = flow.restarted(flow.values)
        return self._after_fixed[key]


def _aligned(versions: tuple[Mapping, ...]) -> CrossFitted:
    """The versions of a stage, with the axes of a projection matched to give the same features.

    One density is fitted to the held-out features of all folds, so they must mean the same.
    """
    final = span_of(versions[-1])
    if final is None:
        return CrossFitted(versions)
    folds = [_matched(span_of(stage) or final, final) for stage in versions[:-1]]
    return CrossFitted((*folds, versions[-1]))


def _matched(span: Span, final: Span) -> Mapping:
    """A fold's projection on as many axes as the final one, in the same order and directions.

    The axes are not turned any closer: the final ones have seen the signals that are held out.
    """
    axes, count = span.axes, final.axes.shape[1]
    if axes.shape[1] < count:  # Fewer signals span less: fill up with arbitrary directions.
        filling = np.random.default_rng(0).standard_normal((len(axes), count - axes.shape[1]))
        axes = np.linalg.qr(np.hstack([axes, filling]))[0]
    # An axis that clearly is one of the final ones takes its place; the others fill the gaps.
    # No axis can have so high a cosine with two of them.
    same, places = np.nonzero(np.abs(axes.T @ final.axes) > 0.9)
    order = np.full(count, -1)
    order[places] = same
    order[order < 0] = np.delete(np.arange(axes.shape[1]), same)[: count - len(same)]
    axes = signed_as(axes[:, order], final.axes)
    matched = final._replace(axes=axes, center=span.center, reference=span.reference)
    return matched.as_mapping("fold")


def signed_as(axes: Array, others: Array) -> Array:
    """The columns, each pointing the way of its counterpart."""
    return axes * np.copysign(1, np.vecdot(axes.T, others.T))
