"""Huber's regression, at a threshold of the estimator's own choosing."""

from theoremcheck.regression.shared.weights import ServingWeights, ties
from theoremcheck.regression.toolkit import Answer, Problem, Shapes, everyday

from .huber import Huber


class HuberWithScale(Huber):
    """f(X, y) -> (w, threshold): Huber's minimiser at the threshold that it reports.

    Its estimate of the scale is not judged. With an intercept it returns (w, b, threshold), and a
    class reports `epsilon * scale_`.
    """

    title = "Huber's regression at its own threshold"
    takes, class_parameters = (), {}
    class_reports = (lambda model: model.epsilon * model.scale_,)
    everyday = (*everyday.USUAL, ties)

    def shapes(self, problem: Problem) -> Shapes:
        return super().shapes(problem) | {"threshold": ()}

    def covers(self, problem: Problem) -> bool:
        """A scale that collapses leaves absolute deviations, whose minimisers can tie."""
        return problem["threshold"] > 0.005 * abs(problem.y).max() and super().covers(problem)

    class Judging(Huber.Judging):
        def as_answered(self, problem: Problem, answer: Answer) -> Problem:
            return problem.given(threshold=float(answer["threshold"]))

    class Serving(ServingWeights):
        def serves(self, kind: type) -> bool:
            """The theorems choose the threshold."""
            return kind is HuberWithScale
