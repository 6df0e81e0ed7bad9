from ._common import forgets_n

MUTANTS = {
    "ridge.formula": [forgets_n],
}
