"""fromsklearn and tosklearn."""

from __future__ import annotations

from typing import Any

import numpy as np

from prtoolbox.algebra import Dataset, Mapping, as_mapping, routine
from prtoolbox.base import require
from prtoolbox.mappings.scikit.settings import random_state
from prtoolbox.numerics import log_shares, log_sigmoid


class Foreign(Mapping):
    """A fitted scikit-learn estimator."""

    estimator: Any
    """The fitted clone of the estimator that was given."""
    width: int | None = None
    """The number of a transformer's outputs."""

    _internal = ("width",)

    @property
    def size_out(self) -> int | None:
        """A transformer's width, or a classifier's classes."""
        return self.width or super().size_out

    def map(self, A: Dataset) -> Any:
        """Features from a transformer; from a classifier the best confidences that it offers."""
        X, estimator = +A, self.estimator
        if not self.classifier:
            Z = estimator.transform(X)
            return np.asarray(Z.toarray() if hasattr(Z, "toarray") else Z)
        if hasattr(estimator, "predict_proba"):
            return np.asarray(estimator.predict_proba(X))
        if not hasattr(estimator, "decision_function"):
            return estimator.predict(X)[:, None] == self.classes
        scores = estimator.decision_function(X)
        if scores.ndim == 1:
            return A.with_log(log_sigmoid(np.column_stack([-scores, scores])))
        return A.with_log(log_shares(scores))


def _fitted(A: Dataset, estimator: Any) -> Any:
    """A clone that is fitted to A, with its labels and, if it takes them, its weights."""
    estimator = require("sklearn.base").clone(estimator)
    for name, value in estimator.get_params().items():
        if name.split("__")[-1] == "random_state" and value is None:
            estimator.set_params(**{name: random_state(None)})
    takes = require("sklearn.utils.validation").has_fit_parameter(estimator, "sample_weight")
    weights = {"sample_weight": np.array(A.weights)} if takes and A.weights is not None else {}
    return estimator.fit(+A, A.labels if len(A.lablist) else None, **weights)


@routine(classifier=True, weights="used")
def _foreign_classifier(A: Dataset, estimator: Any) -> Mapping:
    fitted = _fitted(A, estimator)
    return Foreign(fitted, labels=np.asarray(fitted.classes_))


@routine(reads_labels=True)  # It is handed them, and some use them without requiring them.
def _foreign_transformer(A: Dataset, estimator: Any) -> Mapping:
    supervised = require("sklearn.utils").get_tags(estimator).target_tags.required
    W = Foreign(_fitted(A.labelled() if supervised else A, estimator))
    return W.replace(width=W.map(A[:1]).shape[1])


def fromsklearn(estimator: Any) -> Mapping:
    """Make an untrained mapping of a scikit-learn classifier or transformer.

        U = fromsklearn(estimator)

    Training fits a clone, which the trained mapping keeps as `W.estimator`. It gets the labels and
    the object weights, but not the priors. A `random_state` of None follows `randreset`. Store such
    a mapping with pickle; `prsave` refuses it.

    >>> from sklearn.ensemble import ExtraTreesClassifier
    >>> A = gendatb(seed=0)
    >>> A * (A * (scalem * fromsklearn(ExtraTreesClassifier(10)))) * testc
    0.0

    See also: tosklearn, routine
    """
    base = require("sklearn.base")
    estimator = base.clone(estimator)
    if not (base.is_classifier(estimator) or hasattr(estimator, "transform")):
        raise TypeError(f"fromsklearn takes a classifier or a transformer, not {estimator!r}.")
    make = _foreign_classifier if base.is_classifier(estimator) else _foreign_transformer
    return make(estimator=estimator).replace(name=type(estimator).__name__)


def tosklearn(U: Any) -> Any:
    """Make a scikit-learn classifier or transformer of a mapping.

        estimator = tosklearn(U)

    It works in Pipeline, clone, cross_val_score and GridSearchCV. The routine's parameters are its
    own, and those of a chain's stages are named like `pcam__n`. After `fit`, `mapping_` is the
    trained mapping. A mapping for dissimilarities takes a precomputed square matrix.

    >>> from sklearn.model_selection import GridSearchCV
    >>> A = gendatb(seed=0)
    >>> search = GridSearchCV(tosklearn(scalem * knnc), {"knnc__k": [1, 79]}).fit(+A, A.labels)
    >>> search.best_params_
    {'knnc__k': 1}

    See also: fromsklearn
    """
    require("sklearn")
    from prtoolbox.mappings.scikit.estimators import MappingClassifier, MappingTransformer

    U = as_mapping(U)
    return MappingClassifier(U) if U.classifier else MappingTransformer(U)
