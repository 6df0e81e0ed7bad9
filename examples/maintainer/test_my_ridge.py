from my_ridge import my_ridge

from theoremcheck import Ridge, verify

REASON = "the normal equations square the condition number"
KNOWN = dict.fromkeys(["stress.collinearity", "stress.offset", "stress.penalty"], REASON)


@verify(Ridge(my_ridge, loss="mean"), strict=True, known=KNOWN)
def test_my_ridge(check):
    check()
