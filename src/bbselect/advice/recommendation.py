"""Which optimizer to use, for a function or for a sample of it."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.advice.advisor import Advisor
from bbselect.advice.answer import Advice, running_code
from bbselect.advice.calls import Function
from bbselect.advice.design import FEWEST_POINTS_FACTOR, POINTS_FACTOR, planned_points
from bbselect.advice.evaluation import Evaluations
from bbselect.advice.journal import Journal
from bbselect.advice.reading import abstention, read, without_selector
from bbselect.advice.samples import Given, check_inside, read_sample, split
from bbselect.advice.store import available, read_advisor, training_advice
from bbselect.errors import InputError, check_whole, listing
from bbselect.optimizers.names import LARGEST_AUTO_DIMENSION
from bbselect.problems.box import Box
from bbselect.problems.foreign import declared_by


def recommend(
    f: Function,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    seed: int = 0,
    *,
    dimension: int | None = None,
    maximize: bool | None = None,
    evaluations: int | None = None,
    sample: Given | None = None,
    journal: Path | str | None = None,
    selectors: Path | str | None = None,
) -> Advice:
    """Sample a function in its box, and say which optimizer of the portfolio should do best.

    Args:
        f: Takes a point (d,) and returns a number. An ioh, cocoex or `ManyAffine` problem brings
            its own bounds, dimension and direction.
        lower, upper: The bounds. Each is a number, or one number for each coordinate.
        seed: Seeds the choice of sample points.
        dimension: The number of coordinates. It is needed only if both bounds are single numbers.
        maximize: Whether higher values are better. By default f is minimised.
        evaluations: The most calls of f: by default 50 for each dimension, and at least 30. They
            include a probe of whether f resolves the small steps that some optimizers take.
        sample: Earlier evaluations, such as an `Advice.sample`. Three of its points are
            evaluated again, and values of another function are refused.
        journal: A CSV file that gets each value as it arrives, and is read first if it exists.
            It is checked as `sample` is, and a file that is no journal of this box is refused.
        selectors: A folder of selectors from the `advice` pipeline, to use before the shipped ones.

    A call that raises, or returns no finite number, is a failure and causes a warning. Once over
    5% of the sample have failed, sampling stops and the advice abstains. In a dimension that has no
    selector, nothing is evaluated and the advice is `auto`, the optimizer of `minimize`.

    Example:
        >>> def rosenbrock(x):
        ...     return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2
        >>> advice = bb.recommend(rosenbrock, lower=[-2, -2], upper=[2, 2])
        >>> advice.algorithm, advice.evaluations
        ('MultiBFGS', 100)
    """
    declared = declared_by(f)
    lower = declared.lower if lower is None else lower
    upper = declared.upper if upper is None else upper
    if lower is None or upper is None:
        raise InputError("Give `lower` and `upper`: this function has no bounds of its own.")
    if dimension and declared.dimension and dimension != declared.dimension:
        raise InputError(f"dimension is {dimension}, but the problem's is {declared.dimension}.")
    # Where the dimension is known, it and the repeated evaluations expose a misread column.
    is_dimension_known = dimension or declared.dimension or np.size(lower) * np.size(upper) > 1
    known = [] if sample is None else [read_sample(sample, check_layout=not is_dimension_known)]
    if dimension is None:
        dimension = declared.dimension or (known[0].shape[1] - 1 if known else None)
    box = Box.of(lower, upper, dimension)
    maximize = declared.maximize if maximize is None else maximize
    evaluations = POINTS_FACTOR * box.dimension if evaluations is None else evaluations
    check_whole("evaluations", evaluations, least=FEWEST_POINTS_FACTOR * box.dimension)
    check_whole("seed", seed, least=0)
    log = None if journal is None else Journal(Path(journal).expanduser(), box)
    known += log.read() if log else []
    for table in known:
        check_inside(table, box)
    advisor = _nearest_advisor(box.dimension, selectors)

    paid = Evaluations(f, box, known, log)
    with paid.rescued():
        if advisor.dimension == box.dimension:
            paid.complete(planned_points(advisor.cells, seed, evaluations), evaluations, maximize)
        advice = _advise(advisor, paid.sample, box, maximize, seed)
        reason = advice.reason
        if paid.failures:
            failed = f"{len(paid.failures)} of {paid.spent} calls failed; first {paid.failures[0]}."
            warnings.warn(failed, RuntimeWarning, stacklevel=2)
            reason = f"{failed} {reason}"
    return replace(advice, reason=reason, evaluations=paid.spent, error=paid.error)


def recommend_from_sample(
    sample: Given,
    lower: ArrayLike | None = None,
    upper: ArrayLike | None = None,
    seed: int = 0,
    *,
    maximize: bool = False,
    value: str | None = None,
    coordinates: Sequence[str] | None = None,
    selectors: Path | str | None = None,
) -> Advice:
    """Say which optimizer should do best, from points that are already evaluated.

    An optimizer that rounding can stall is advised only if the sample holds `recommend`'s probe.

    Args:
        sample: A DataFrame, or the path of a CSV or Parquet file, with a row for each point.
        lower, upper: The bounds. One that is left out is taken from the points.
        seed: Seeds the choice among the points of a large sample.
        maximize: Whether higher values are better.
        value: The column of values. By default it is one named like `f` or `y`, or else the last.
        coordinates: The columns of coordinates. By default they are all the others. Where the data
            contradict these defaults, an error asks you to name the columns.
        selectors: A folder of selectors from the `advice` pipeline, to use before the shipped ones.

    Example:
        >>> points = np.random.default_rng(0).uniform(-5, 5, (100, 2))
        >>> sample = pd.DataFrame(points, columns=["width", "height"])
        >>> sample["drag"] = (points**2 - 10 * np.cos(2 * np.pi * points)).sum(axis=1)
        >>> bb.recommend_from_sample(sample, lower=-5, upper=5).algorithm
        'ConfiguredPSO'
    """
    check_whole("seed", seed, least=0)
    table = read_sample(sample, value, coordinates)
    points = table.iloc[:, :-1]
    if points.empty:
        raise InputError("The sample has no rows.")
    if fixed := list(points.columns[points.min() == points.max()]):
        raise InputError(f"Every point has the same {listing(map(repr, fixed))}: it must vary.")
    box = Box.of(
        points.min() if lower is None else lower,
        points.max() if upper is None else upper,
        points.shape[1],
    )
    check_inside(table, box)
    return _advise(_nearest_advisor(box.dimension, selectors), table, box, maximize, seed)


def _nearest_advisor(dimension: int, selectors: Path | str | None) -> Advisor:
    files = available(selectors)
    return read_advisor(files[min(files, key=lambda other: abs(other - dimension))])


def _advise(advisor: Advisor, sample: pd.DataFrame, box: Box, maximize: bool, seed: int) -> Advice:
    if advisor.dimension == box.dimension:
        points, values = split(sample)
        reading = read(advisor, box, points, -values if maximize else values, seed)
    elif box.dimension <= LARGEST_AUTO_DIMENSION:
        reading = without_selector(advisor, box.dimension)
        reading = reading._replace(reason=f"{reading.reason} {training_advice(box.dimension)}")
    else:
        reading = abstention(advisor, f"There is no selector for dimension {box.dimension}.")
    budget = advisor.budget // advisor.dimension * box.dimension
    code = running_code(sample, box, budget, bool(maximize), seed)
    ranking = reading.ranking.rename_axis("algorithm")
    return Advice(reading.algorithm, reading.abstained, reading.reason, ranking, 0, sample, code)
