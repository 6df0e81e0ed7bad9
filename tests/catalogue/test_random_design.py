import numpy as np
import pytest

from theoremcheck import DeclarationError
from theoremcheck.estimators import min_norm, ridge
from theoremcheck.models import RandomDesign


@pytest.mark.parametrize("d", range(7, 14))
def test_a_mean_is_refused_near_the_threshold_and_a_quantile_offered(d):
    moment = "mean" if d in (9, 10, 11) else "variance"
    with pytest.raises(DeclarationError, match=f"d = {d} .* infinite {moment}.* Claim a quantile"):
        RandomDesign(10, d).risk(min_norm)


@pytest.mark.parametrize(
    "statistic",
    [
        RandomDesign(10, 6).risk(min_norm),
        RandomDesign(10, 14).risk(min_norm),
        RandomDesign(10, 10).risk(ridge, 0.1),
        RandomDesign(10, 10, tau=0).risk(min_norm),
        RandomDesign(10, 10).squared_error(min_norm),
    ],
)
def test_every_other_statistic_is_allowed(statistic):
    assert statistic(np.random.default_rng(0), 3).shape == (3,)


@pytest.mark.parametrize(
    ("change", "message"), [({"n": 0}, "n is 0"), ({"d": 2.5}, "d is 2.5"), ({"tau": -1}, "is -1")]
)
def test_bad_fields_are_refused(change, message):
    with pytest.raises(DeclarationError, match=message):
        RandomDesign(5, 3).but(**change)
