#!/bin/sh
# Keep a baseline, slip a bug in, and see the comparison name it.
set -eu
pytest -q --theorem-report out/baseline.html

sed 's|X.T @ X / n + penalty|X.T @ X / n + 1.01 * penalty|' my_ridge.py > out/changed.py
verify="theoremcheck verify --as ridge --loss mean -k everyday.shapes"
$verify my_ridge.py:my_ridge --report out/old.json
$verify out/changed.py:my_ridge --report out/new.json || echo "It failed, as it should."
if theoremcheck compare out/old.json out/new.json --report out/changes.html; then
    echo "The regression was missed." && exit 1
fi
