from ._common import drops_a_row, hidden_ridge

MUTANTS = {
    "crb.attained": [drops_a_row],
    "crb.bound": [hidden_ridge],
}
