"""Results as Markdown, ready for the docs."""

from statsmodels.stats.proportion import proportion_confint


def show(title, header, rows):
    print(f"\n## {title}\n")
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def interval(count, runs):
    """The exact 95% interval for a rate."""
    return proportion_confint(count, runs, method="beta")


def rate(count, runs):
    low, high = interval(count, runs)
    return f"{count}/{runs} ({low:.2g} to {high:.2g})" if count else f"0/{runs} (< {high:.2g})"
