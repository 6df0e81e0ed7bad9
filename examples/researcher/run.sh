#!/bin/sh
# A theorem of your own, a sweep, a simulation study, and a check on your own data.
set -eu
pytest -q --theorem-report out/mine.html
python early_stopping.py
python missing_data.py
theoremcheck verify numpy.linalg:lstsq --design houses.csv --target price -k "your design"
