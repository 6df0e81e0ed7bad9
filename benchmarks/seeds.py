"""The whole catalogue on many seeds. It exits 1 unless every check passes on each.

python benchmarks/seeds.py [SEEDS]
"""

import sys
from collections import Counter

from theoremcheck.checks.check import Settings
from theoremcheck.checks.theorems import catalogue, checks_of

if __name__ == "__main__":
    checks = [check for theorem in catalogue() for check in checks_of(theorem)]
    verdicts = Counter()
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 100):
        for check in checks:
            result, _ = check.run(Settings(seed))
            verdicts[str(result.verdict)] += 1
            if result.verdict != "pass":
                print(f"{result.verdict} {result.name}: {result.summary}")
        print(f"After seed {seed}: {dict(verdicts)}", flush=True)
    sys.exit(set(verdicts) != {"pass"})
