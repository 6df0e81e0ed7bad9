"""Quick runs, limits on fits, known failures, baselines and declared domains."""

import json

import pytest

SUBJECTS = """
import numpy as np
from theoremcheck import MinNorm

def sound(X, y):
    with open("calls", "a") as calls:
        calls.write(".")
    return np.linalg.lstsq(X, y)[0]

def tall_only(X, y):
    return np.linalg.lstsq(X, y)[0] * (1 if len(X) > X.shape[1] else 2)

declared = MinNorm(tall_only, domain="needs n > d")
"""


@pytest.fixture
def verify(cli, write, folder):
    write("my.py", SUBJECTS)

    def run(options):
        status, output = cli(f"verify my.py:{options} --report r.json")
        return status, output, json.loads((folder / "r.json").read_bytes()) if status != 2 else None

    return run


def test_a_quick_run_says_that_it_is_one(verify):
    status, output, record = verify("sound --as min-norm --quick")
    assert (status, "narrowed by --quick" in output) == (0, True)
    ids = {result["theorem"] for result in record["results"]}
    assert {id for id in ids if not id.startswith(("everyday", "invariant"))} == {
        "stress.real_columns"
    }


@pytest.mark.parametrize("most", [10, 400])
def test_no_more_fits_are_made_than_allowed(verify, folder, most):
    status, output, _ = verify(f"sound --as min-norm --max-fits {most}")
    assert (status, f"narrowed by --max-fits {most}" in output) == (0, True)
    assert most / 2 < len((folder / "calls").read_text()) <= most


KNOWN = {
    "known.toml": '"everyday.shapes[wide]" = "not yet"\n"everyday.shapes[square]" = "not yet"',
    "bare.toml": '\ufeffformat = 1\r\neveryday.shapes = "not yet"\r\n',
    "known.json": '{"everyday.shapes": "not yet"}',
}


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_failure_is_shown_and_is_not_red(verify, write, name):
    write(name, KNOWN[name])
    status, output, _ = verify(f"tall_only --as min-norm --quick -k 'wide or tall' --known {name}")
    assert (status, "KNOWN" in output, "not yet" in output) == (0, True, True)
    assert verify(f"tall_only --as min-norm --quick --known {name}")[0] == 1


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('"everyday.shape" = "a typo"', "Did you mean everyday.shapes"),
        ('"everyday.shapes" = ""', "has no reason"),
        ("everyday.shapes: why", "is not understood"),
        ("format = 2", "Upgrade theoremcheck"),
    ],
)
def test_a_wrong_file_of_known_failures_is_refused(verify, write, text, complaint):
    write("known.toml", text)
    status, output, _ = verify("sound --as min-norm --quick --known known.toml")
    assert (status, complaint in output) == (2, True)


@pytest.mark.parametrize("target", ["declared", "tall_only --as min-norm --domain 'n > d'"])
def test_a_domain_is_kept_to_and_printed(verify, target):
    status, output, record = verify(f"{target} --quick")
    assert (status, "only within its declared domain" in output) == (0, True)
    wide = next(result for result in record["results"] if result["scenario"] == "wide")
    assert (wide["verdict"], "outside its declared domain" in wide["summary"]) == ("skip", True)


@pytest.mark.parametrize(("domain", "status"), [("n < 0", 3), ("tall data", 2), ("m > d", 2)])
def test_an_empty_or_unknown_domain_is_not_green(verify, domain, status):
    assert verify(f"sound --as min-norm --quick --domain '{domain}'")[0] == status


def test_an_adapter_takes_a_domain(cli):
    command = "verify sklearn.linear_model:Ridge -k 'types[sparse]' --domain 'dense only'"
    status, output = cli(command)
    assert (status, "outside its declared domain" in output) == (3, True)


GUARDED = """
import numpy as np
from theoremcheck import MinNorm, verify

def fit(X, y):
    return {} * np.linalg.lstsq(X, y)[0]

@verify(MinNorm(fit), known={{"everyday.shapes": "a little off"}}, quick=True)
def test_it(check):
    check()
"""


def test_a_baseline_shows_a_known_failure_that_grew(write, shell):
    run = "pytest -p no:cacheprovider -k tall"
    write("test_it.py", GUARDED.format(1.001))
    assert shell(f"{run} --theorem-report=old.json")[0] == 0
    assert shell(f"{run} --theorem-baseline=old.json")[0] == 0
    write("test_it.py", GUARDED.format(1.5))
    status, output = shell(f"{run} --theorem-baseline=old.json")
    assert (status, "REGRESSION" in output) == (1, True)
    assert shell(f"{run} --theorem-baseline=missing.json")[0] == 4
