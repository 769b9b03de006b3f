"""What each of the four fits takes from the model."""

from dataclasses import dataclass
from functools import cached_property

from trendbook.inputs.arrays import Floats
from trendbook.inputs.points import Points
from trendbook.inputs.problem import Problem
from trendbook.model.detection import detect
from trendbook.model.seasons import NOTHING_BESIDE, Beside
from trendbook.model.smooth import Model, fit_model


@dataclass
class Judgement:
    """The model's view of a series, worked out when it is first needed."""

    problem: Problem
    basis: str
    penalty: str

    @cached_property
    def jumps(self) -> Floats | None:
        """The step LASSO expects jumps, which would pass for slow noise if they were left in."""
        if (self.basis, self.penalty) != ("step", "lasso"):
            return None
        problem, points = self.problem, self.problem.rows.points
        return detect(points, "step", problem.cycles, problem.at_points, strict=False).changes

    @cached_property
    def model(self) -> Model:
        problem, points = self.problem, self.problem.rows.points
        if self.jumps is not None:
            return fit_model(points.less(self.jumps), 2, problem.cycles, problem.at_points)
        # On the step basis the level wanders, unless the series is plainly smoother than that.
        orders = (2,) if self.basis == "relu" else (1, 2)
        models = (fit_model(points, order, problem.cycles, problem.at_points) for order in orders)
        return max(models, key=lambda model: model.evidence)

    @property
    def beside(self) -> Beside:
        needed = self.problem.cycles or self.problem.covariates
        return self.model.beside if needed else NOTHING_BESIDE

    def best_lam(self, points: Points) -> float:
        """For these points, which are the series less its season and covariates."""
        return self.model.best_lam(points, self.basis, self.penalty, self.jumps)
