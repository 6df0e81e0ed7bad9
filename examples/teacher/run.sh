#!/bin/sh
# A handout for one lecture: the chapter on ridge's risk, with a library's ridge beside ours.
set -eu
pytest -q --pyargs theoremcheck.theorems.ridge_risk --theorem-report out/chapter.json
theoremcheck verify sklearn.linear_model:Ridge -k ridge.risk --report out/library.json
theoremcheck report out/chapter.json out/library.json --report out/handout.html
