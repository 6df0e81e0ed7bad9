"""The catalogue on many seeds. It exits 1 unless every check passes on each.

python benchmarks/seeds.py [SEEDS] [--counterexamples]
"""

import sys
from collections import Counter

from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import catalogue, check_of

if __name__ == "__main__":
    cases = [(theorem, scenario) for theorem in catalogue() for scenario in theorem.scenarios]
    if "--counterexamples" in sys.argv:
        cases = [(theorem, scenario) for theorem, scenario in cases if scenario.counterexample]
    verdicts = Counter()
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 100):
        for case in cases:
            result, _ = check_of(*case).run(Settings(seed))
            verdicts[str(result.verdict)] += 1
            if result.verdict != "pass":
                print(f"{result.verdict} {result.name}: {result.summary}")
        print(f"After seed {seed}: {dict(verdicts)}", flush=True)
    sys.exit(set(verdicts) != {"pass"})
