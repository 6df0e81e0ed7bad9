"""The samplers of NumPy's Generator and of Python's random, by the laws of scipy.stats."""

import inspect
import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any

from .parameters import Adapter, Parameters

# By sampler: its law, and its own arguments from that law's parameters.
Conventions = dict[str, tuple[str, Callable[..., tuple[Any, ...]]]]

_NUMPY: Conventions = {
    "beta": ("beta", lambda a, b: (a, b)),
    "binomial": ("binom", lambda n, p: (n, p)),
    "chisquare": ("chi2", lambda df: (df,)),
    "exponential": ("expon", lambda scale: (scale,)),
    "f": ("f", lambda dfn, dfd: (dfn, dfd)),
    "gamma": ("gamma", lambda a, scale: (a, scale)),
    "geometric": ("geom", lambda p: (p,)),
    "gumbel": ("gumbel_r", lambda loc, scale: (loc, scale)),
    "hypergeometric": ("hypergeom", lambda M, n, N: (n, M - n, N)),
    "integers": ("randint", lambda low, high: (low, high)),
    "laplace": ("laplace", lambda loc, scale: (loc, scale)),
    "logistic": ("logistic", lambda loc, scale: (loc, scale)),
    "lognormal": ("lognorm", lambda s, scale: (math.log(scale), s)),
    "logseries": ("logser", lambda p: (p,)),
    "negative_binomial": ("nbinom", lambda n, p: (n, p)),
    "noncentral_chisquare": ("ncx2", lambda df, nc: (df, nc)),
    "noncentral_f": ("ncf", lambda dfn, dfd, nc: (dfn, dfd, nc)),
    "normal": ("norm", lambda loc, scale: (loc, scale)),
    "pareto": ("lomax", lambda c: (c,)),
    "poisson": ("poisson", lambda mu: (mu,)),
    "power": ("powerlaw", lambda a: (a,)),
    "random": ("uniform", lambda: ()),
    "rayleigh": ("rayleigh", lambda scale: (scale,)),
    "standard_cauchy": ("cauchy", lambda: ()),
    "standard_exponential": ("expon", lambda: ()),
    "standard_gamma": ("gamma", lambda a: (a,)),
    "standard_normal": ("norm", lambda: ()),
    "standard_t": ("t", lambda df: (df,)),
    "triangular": ("triang", lambda c, loc, scale: (loc, loc + c * scale, loc + scale)),
    "uniform": ("uniform", lambda loc, scale: (loc, loc + scale)),
    "vonmises": ("vonmises_line", lambda kappa: (0, kappa)),
    "wald": ("invgauss", lambda mu, scale: (mu * scale, scale)),
    "weibull": ("weibull_min", lambda c: (c,)),
    "zipf": ("zipf", lambda a: (a,)),
}
_PYTHON: Conventions = {
    "betavariate": _NUMPY["beta"],
    "binomialvariate": _NUMPY["binomial"],
    "expovariate": ("expon", lambda scale: (1 / scale,)),
    "gammavariate": _NUMPY["gamma"],
    "gauss": _NUMPY["normal"],
    "lognormvariate": _NUMPY["lognormal"],
    "normalvariate": _NUMPY["normal"],
    "paretovariate": ("pareto", lambda b: (b,)),
    "randrange": _NUMPY["integers"],
    "triangular": ("triang", lambda c, loc, scale: (loc, loc + scale, loc + c * scale)),
    "uniform": _NUMPY["uniform"],
    # Its angles lie from 0 to 2π, and so about π.
    "vonmisesvariate": ("vonmises_line", lambda kappa: (math.pi, kappa)),
    "weibullvariate": ("weibull_min", lambda c, scale: (scale, c)),
}


def _of_numpy(name: str, rng: Any, size: int, *arguments: Any) -> Any:
    return getattr(rng, name)(*arguments, size=size)


def _of_python(name: str, rng: Any, size: int, *arguments: Any) -> Any:
    draw = getattr(random.Random(int(rng.integers(2**63))), name)
    centre = math.pi if name == "vonmisesvariate" else 0
    return [draw(*arguments) - centre for _ in range(size)]


def _sampler(
    draw: Callable[..., Any], law: str, own: Callable[..., Any], routine: Any, given: Parameters
) -> Adapter:
    def sampler(rng: Any, size: int, **parameters: Any) -> Any:
        return draw(rng, size, *own(**parameters))

    # Which of loc and scale are varied is read from its signature.
    first = list(inspect.signature(sampler).parameters.values())[:2]
    signature = inspect.Signature([*first, *inspect.signature(own).parameters.values()])
    vars(sampler)["__signature__"] = signature
    return Adapter("sampler", sampler, {"law": law})


OF_NUMPY = {
    f"Generator.{name}": partial(_sampler, partial(_of_numpy, name), *each)
    for name, each in _NUMPY.items()
}
OF_PYTHON = {
    f"Random.{name}": partial(_sampler, partial(_of_python, name), *each)
    for name, each in _PYTHON.items()
}
