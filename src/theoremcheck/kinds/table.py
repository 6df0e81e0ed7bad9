"""The kinds by name: ours, and those that installed packages add. It imports none until asked."""

import functools
from importlib.metadata import EntryPoint, entry_points
from typing import Any

GROUP = "theoremcheck.kinds"
_OURS = {
    "least-squares": "LeastSquares",
    "min-norm": "MinNorm",
    "ridge": "Ridge",
    "lad": "LAD",
    "lasso": "Lasso",
    "elastic-net": "ElasticNet",
    "non-negative": "NonNegative",
    "quantile": "Quantile",
    "huber": "Huber",
    "huber-with-scale": "HuberWithScale",
    "logistic": "Logistic",
    "poisson": "Poisson",
    "gamma": "Gamma",
    "inference": "Inference",
    "gls": "GLS",
    "intervals": "Intervals",
    "prediction-intervals": "PredictionIntervals",
    "f-test": "FTest",
    "robust-covariance": "RobustCovariance",
    "cluster-covariance": "ClusterCovariance",
    "hac-covariance": "HACCovariance",
    "leave-one-out": "LeaveOneOut",
    "gradient-descent": "GradientDescent",
    "sgd": "SGD",
    "truncated-svd": "TruncatedSVD",
    "pca": "PCA",
    "standard-scaler": "StandardScaler",
    "minmax-scaler": "MinMaxScaler",
    "robust-scaler": "RobustScaler",
    "one-sample-test": "OneSampleTest",
    "two-sample-test": "TwoSampleTest",
    "independence-test": "IndependenceTest",
    "mean-interval": "MeanInterval",
    "proportion-interval": "ProportionInterval",
    "p-adjust": "PAdjust",
    "sampler": "Sampler",
}


@functools.cache
def _offers() -> list[EntryPoint]:
    ours = [EntryPoint(name, f"{GROUP}:{kind}", GROUP) for name, kind in _OURS.items()]
    return ours + sorted(entry_points(group=GROUP), key=lambda offer: offer.name)


def names() -> list[str]:
    return list(dict.fromkeys(offer.name for offer in _offers()))


def require_known(name: str) -> None:
    from theoremcheck._base import DeclarationError
    from theoremcheck.subjects.options import nearest

    if name not in names():
        own = " For a kind of your own, put subject = MyKind(f) in a file, and name that subject."
        hint = own if ":" in name else nearest(name, names())
        raise DeclarationError(
            f"There is no kind {name!r}.{hint} Choose from {', '.join(names())}."
        )


def kind_named(name: str) -> Any:
    from theoremcheck._base import DeclarationError

    require_known(name)
    offers = [offer for offer in _offers() if offer.name == name]
    if len(places := {offer.value for offer in offers}) > 1:
        raise DeclarationError(
            f"The kind {name} is offered by {' and '.join(sorted(places))}. Uninstall one."
        )
    try:
        kind = offers[0].load()
    except Exception as error:
        raise DeclarationError(
            f"The kind {name} cannot be loaded from {offers[0].value}: {error!r}. Mend or "
            "reinstall its package."
        ) from None
    if not (isinstance(kind, type) and hasattr(kind, "plan")):
        raise DeclarationError(
            f"{offers[0].value} is {kind!r}. Point {name} at a subclass of Kind."
        )
    return kind
