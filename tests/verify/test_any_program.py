"""A program behind --command, and functions on the arrays of torch and JAX."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from zoo import first_red, results

from theoremcheck import command, kinds
from theoremcheck.checks.effort import Effort

pytestmark = pytest.mark.slow

QUICK = {"effort": Effort(quick=True)}
PROGRAM = """
import json, os, subprocess, sys, time
import numpy as np
from scipy.special import stdtr

mode = sys.argv[1]
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)", os.getcwd()])
for line in sys.stdin if mode != "deaf" else [time.sleep(999)]:
    request = json.loads(line)
    X, *rest = map(np.array, request["args"])
    if mode == "test":
        t = X.mean() / X.std(ddof=1) * len(X) ** 0.5
        answer = {"value": {"p.value": 2 * stdtr(len(X) - 1, -abs(t))}}
    else:
        answer = {"value": (np.linalg.lstsq(X, *rest)[0] * (1 + (mode == "doubles"))).tolist()}
    if X.shape == (1, 1):
        print("last words", file=sys.stderr, flush=True)
        if mode == "hangs":
            time.sleep(999)
        if mode == "dies":
            os._exit(4)
        if mode == "chatters":
            print("Converged!")
        if mode == "refuses":
            answer = {"error": "too few rows"}
    print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def verify(write, cli):
    write("my program.py", PROGRAM)
    return lambda mode, more: cli(
        f"""verify --command "{sys.executable} 'my program.py' {mode}" {more}"""
    )


def left_behind(folder):
    for _ in range(50):
        found = [
            p for p in psutil.process_iter(["cmdline"]) if str(folder) in (p.info["cmdline"] or ())
        ]
        if not found:
            break
        time.sleep(0.1)
    return found


@pytest.mark.parametrize(
    ("mode", "said"),
    [
        ("hangs", "hung"),
        ("dies", "exit status 4"),
        ("chatters", "Converged!"),
        ("refuses", "too few rows"),
    ],
)
def test_trouble_costs_one_check_and_leaves_no_process(verify, folder, mode, said):
    status, output = verify(mode, "--as min-norm --quick -k 'tall or one' --timeout 4")
    assert (status, said in output, "1 error" in output) == (1, True, True), output
    assert "last words" in output or mode == "refuses"
    assert left_behind(folder) == []


def test_a_program_that_never_reads_is_an_error(verify, folder):
    status, output = verify("deaf", "--as min-norm --quick --timeout 1")
    assert (status, "hung" in output, left_behind(folder)) == (1, True, [])


def test_a_wrong_program_has_a_smallest_case_for_the_shell(verify):
    status, output = verify("doubles", "--as min-norm --quick -k tall")
    line = next(each for each in output.splitlines() if "printf" in each)
    assert (status, "--command" in output, '"protocol":1' in line) == (1, True, True)


def test_a_guarantee_is_sent_in_batches(verify):
    assert verify("test", "--as one-sample-test --quick")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--command ./absent", "Cannot run ./absent"),
        ('--command "cat \'a"', "close every quote"),
        ("a.py:f --command cat", "Give one"),
        ("", "or give --command"),
    ],
)
def test_a_wrong_command_is_refused(cli, arguments, said):
    status, output = cli(f"verify {arguments} --as min-norm")
    assert (status, said in output) == (2, True), output


def test_no_shell_sees_the_command(cli, folder):
    assert cli("verify --command 'echo $HOME > made' --as min-norm")[0] == 1
    assert not (folder / "made").exists()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(arrays(float, array_shapes(max_dims=2)))
def test_any_double_comes_back_unchanged(sent):
    echo = command("""sed -u 's/.*"args":.\\(.*\\).,"kwargs".*/{"value":\\1}/'""")
    np.testing.assert_array_equal(back := echo(sent), sent, strict=True)
    assert np.array_equal(np.signbit(back[sent == 0]), np.signbit(sent[sent == 0]))


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_example_in_c_passes(cli):
    source = Path(__file__).parents[2] / "examples/any_language/ridge.c"
    subprocess.run(["cc", "-O2", "-o", "ridge", source], check=True)
    assert cli("verify --command ./ridge --as ridge --loss sum --quick")[0] == 0


@pytest.mark.parametrize("library", ["torch", "jax"])
def test_a_function_on_other_arrays_is_judged_by_its_formula(library):
    xp = pytest.importorskip({"torch": "torch", "jax": "jax.numpy"}[library])

    def ridge(X, y, penalty, slip=1.0):
        assert not isinstance(X, np.ndarray)
        return xp.linalg.solve(X.T @ X + slip * penalty * xp.eye(X.shape[1]), X.T @ y)

    options = {"loss": "sum", "arrays": library, "float32": True}
    assert first_red(kinds.Ridge(ridge, **options), "everyday.(types|shapes.tall)", **QUICK) is None
    wrong = first_red(kinds.Ridge(ridge, parameters={"slip": 1.01}, **options), **QUICK)
    assert "multiplied by 1.01" in wrong.cause
    assert first_red(xp.linalg.lstsq, "everyday.shapes.tall", **QUICK) is None


@pytest.mark.parametrize("library", ["torch", "jax"])
def test_a_sampler_gets_that_librarys_generator(library):
    module = pytest.importorskip(library)
    samplers = {
        "torch": lambda generator, size: module.randn(size, generator=generator),
        "jax": lambda key, size: module.random.normal(key, (size,)),
    }
    subject = kinds.Sampler(samplers[library], law="norm", arrays=library)
    first, second = (next(results(subject, **QUICK)) for _ in range(2))
    assert (first.verdict, first.claims) == ("pass", second.claims)


def test_a_function_that_is_written_for_float32_is_held_to_that():
    torch = pytest.importorskip("torch")

    def ridge(X, y, penalty, slip=1.0):
        X, y = X.float(), y.float()[:, None]
        return torch.linalg.solve(X.T @ X + slip * penalty * torch.eye(X.shape[1]), X.T @ y)

    for slip, is_right in {1.0: True, 1.05: False}.items():
        subject = kinds.Ridge(ridge, loss="sum", arrays="torch", parameters={"slip": slip})
        assert (first_red(subject, **QUICK) is None) == is_right
        assert "computes in float32" in subject.remarks[0]
