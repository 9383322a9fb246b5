"""What a scikit-learn estimator takes, with all the estimators inside it: NaN and weights."""

from __future__ import annotations

from collections.abc import Iterator
from inspect import signature
from typing import Any

from prtoolbox.base import Array, require

_REMEDY = (
    "Remove them with prdataset(A, weights=[]), repeat the objects that count more, or use an "
    "estimator that takes sample_weight."
)


def _estimators_in(value: Any) -> Iterator[Any]:
    """The value if it is an estimator, and all within it, such as steps and candidates."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _estimators_in(item)
    elif isinstance(value, require("sklearn.base").BaseEstimator):
        yield value
        yield from _estimators_in(value.get_params(deep=False))


def _is_composite(estimator: Any) -> bool:
    return bool(list(_estimators_in(estimator.get_params(deep=False))))


def takes_gaps(estimator: Any) -> bool:
    """Whether some part of it takes NaN. A pipeline's own tags do not tell of its imputer."""
    get_tags = require("sklearn.utils").get_tags
    return any(get_tags(part).input_tags.allow_nan for part in _estimators_in(estimator))


def fit_weighted(estimator: Any, X: Array, y: Array | None, weights: Array) -> Any:
    """The estimator, fitted so that the weights reach every part of it that learns or scores."""
    has_fit_parameter = require("sklearn.utils.validation").has_fit_parameter
    get_tags = require("sklearn.utils").get_tags
    parts = list(_estimators_in(estimator)) or [estimator]
    for part in parts:
        learns = get_tags(part).requires_fit and not _is_composite(part)
        if learns and not has_fit_parameter(part, "sample_weight"):
            raise ValueError(f"{type(part).__name__} cannot use object weights. {_REMEDY}")
    if len(parts) == 1:
        if not has_fit_parameter(estimator, "sample_weight"):  # It learns nothing.
            return estimator.fit(X, y)
        return estimator.fit(X, y, sample_weight=weights)
    unrouted = require("sklearn.exceptions").UnsetMetadataPassedError
    try:
        with require("sklearn").config_context(enable_metadata_routing=True):
            for part in parts:
                _request_weights(part)
            return estimator.fit(X, y, sample_weight=weights)
    except (NotImplementedError, TypeError, unrouted) as error:
        if "sample_weight" not in str(error) and "routing" not in str(error):
            raise
        if len(parts) == 2 and has_fit_parameter(estimator, "sample_weight"):  # As AdaBoost does.
            return estimator.fit(X, y, sample_weight=weights)
        name = type(estimator).__name__
        raise ValueError(f"{name} cannot pass on object weights. {_REMEDY}") from error


def _request_weights(estimator: Any) -> None:
    """Ask scikit-learn's metadata routing to bring the weights to its fit, score and scorer."""
    for method in ("fit", "score"):
        request = getattr(estimator, f"set_{method}_request", None)
        if request and "sample_weight" in signature(request).parameters:
            request(sample_weight=True)
    scorer = estimator.get_params(deep=False).get("scoring")
    metrics = require("sklearn.metrics")
    if scorer in metrics.get_scorer_names():
        scorer = metrics.get_scorer(scorer)
    if hasattr(scorer, "set_score_request"):
        estimator.set_params(scoring=scorer.set_score_request(sample_weight=True))
