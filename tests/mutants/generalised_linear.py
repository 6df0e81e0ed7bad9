from theoremcheck.estimators import logistic, poisson

from . import WrongEstimator, WrongFormula

ridged_logistic = WrongEstimator("a hidden penalty", lambda X, y, lam: logistic(X, y, lam + 0.01))
ridged_poisson = WrongEstimator("a hidden penalty", lambda X, y, lam: poisson(X, y, lam + 0.1))

MUTANTS = {
    "logit.mle": [
        ridged_logistic,
        WrongFormula("p in place of p(1 − p)", "(X, p * (1 - p))", "(X, p)"),
        WrongFormula("¼ in place of p(1 − p)", "(X, p * (1 - p))", "(X, np.full_like(p, 0.25))"),
        WrongFormula("15% too much information", "(X, p * (1 - p))", "(X, 1.15 * p * (1 - p))"),
        WrongFormula("15% too much in the limit alone", "    precision,", "    1.15 * precision,"),
        WrongFormula(
            "15% too little in the limit alone", "    precision,", "    precision / 1.15,"
        ),
    ],
    "logit.separation": [
        ridged_logistic,
        WrongFormula("one term too many", "for k in range(d)", "for k in range(d + 1)"),
    ],
    "poisson.quasi": [
        ridged_poisson,
        WrongFormula("1.1φ in place of φ", "np.mean(phi)", "np.mean(1.1 * phi)"),
        WrongFormula("√φ in place of φ", "np.mean(phi)", "np.mean(phi) ** 0.5"),
    ],
    "glm.wilks": [
        WrongFormula("forgets to double the gain", "return 2 * np.sum(", "return np.sum("),
        WrongFormula("2.2 in place of 2", "return 2 * np.sum(", "return 2.2 * np.sum("),
        WrongFormula("counts every column", "chi2(q)", "chi2(truth.d)"),
    ],
}
