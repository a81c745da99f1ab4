"""An active CMA-ES that evaluates only as many of its candidates as its model cannot rank.

The model's minimum joins each generation. The symbols are those of `cma_state`.
"""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.optimizers.auto import quadratic_model
from bbselect.optimizers.auto.archive import ROUNDING, Archive, chance, clip, copy, gaussian
from bbselect.optimizers.auto.cma_state import MEAN, Strategy, affordable_size, resize
from bbselect.optimizers.auto.cma_update import update
from bbselect.optimizers.auto.linear_algebra import multiply_transposed, solve_transposed
from bbselect.optimizers.ranking import argsort_into

_FORESIGHT_RATE = 0.5
_MOST_FLAT_GENERATIONS = 4
_MOST_IDLE_GENERATIONS = 16  # without a fit, after the model has failed again and again


@spliced
def ask(es: Strategy, archive: Archive, points: Floats) -> int:
    status = es.status[0]
    if status.told == 0:
        _sample(es, archive)
    width = archive.summary[0].width
    status.wanted = min(-(-status.wanted // width) * width, status.size)
    for k in range(status.told, status.wanted):
        copy(es.x[es.queue[k]], points[k - status.told])
    return status.wanted - status.told


@routine
def _sample(es: Strategy, archive: Archive) -> None:
    """Draw a generation, and queue it with the most promising candidates first."""
    status, mean, y = es.status[0], es.distribution[0, MEAN], es.steps[0]
    d, has_model = len(mean), es.model.status[0].terms > 0
    reach = archive.tuning[0].reach_of_minimum * (math.sqrt(d) + 1)
    for k in range(status.size):
        x, z = es.x[k], es.z[k]
        is_off_course = k == 0 and has_model and quadratic_model.minimise(es.model, x, reach)
        if not is_off_course:
            has_twin = k % 2 == 0 and k > 0 and es.is_drawn[k - 1]
            is_mirrored = has_twin and chance(archive) < archive.tuning[0].share_mirrored
            for j in range(d):
                z[j] = -es.z[k - 1, j] if is_mirrored else gaussian(archive)
            multiply_transposed(es.U, z, y)  # (39)
            for j in range(d):
                x[j] = mean[j] + status.sigma * y[j]  # (40)
        for j in range(d):
            is_off_course |= clip(x[j]) != x[j]
            x[j] = clip(x[j])
        es.is_drawn[k] = not is_off_course
        if is_off_course:
            for j in range(d):
                z[j] = (x[j] - mean[j]) / status.sigma
            solve_transposed(es.U, z)
        es.values[k] = quadratic_model.predict(es.model, x) if has_model else k
    argsort_into(es.values, status.size, es.queue)


@spliced
def tell(es: Strategy, archive: Archive, values: Floats) -> bool:
    """Take the values of what was asked, and say whether the search can go on."""
    status = es.status[0]
    for k in range(len(values)):
        es.values[es.queue[status.told + k]] = values[k]
        if values[k] < status.least:
            status.least, status.stale = values[k], 0
            copy(es.x[es.queue[status.told + k]], es.best)
    status.told += len(values)
    if status.told < status.size:
        if _is_surprised(es, archive, len(values)):
            status.wanted = 2 * status.told + 1
            return True
        trust = _refit(es, archive)
        if trust < _trust_to_skip(es, archive) or not _all_finite(es):
            status.wanted = (
                2 * status.told + 1 if trust > archive.tuning[0].trust_to_retry else status.size
            )
            return True
    _report_spread(es, archive)
    if status.told < status.size:
        for k in range(status.size):
            es.values[k] = quadratic_model.predict(es.model, es.x[k])
    argsort_into(es.values, status.size, es.queue)
    is_sound = update(es, archive)
    size = affordable_size(es, archive)
    _plan_generation(es, archive, size if size < 0.9 * status.size else status.size)
    return is_sound and status.flat < _MOST_FLAT_GENERATIONS


@spliced
def _is_surprised(es: Strategy, archive: Archive, new_values: int) -> bool:
    """Whether the model has misranked new points so often that more should be evaluated.

    A fit can agree well with points that it proposed itself, and yet be wrong all around them.
    """
    status, tuning = es.status[0], archive.tuning[0]
    if es.model.status[0].terms > 0:
        count = archive.summary[0].stored - status.first_stored
        agreement = quadratic_model.agreement(es.model, archive, count, new_values)
        status.foresight += _FORESIGHT_RATE * (agreement - status.foresight)
    has_few_values = status.told < tuning.share_if_surprised * status.size
    return bool(has_few_values and status.foresight < tuning.foresight_to_skip)


@inline
def _all_finite(es: Strategy) -> bool:
    """The model knows nothing of points that failed."""
    for k in range(es.status[0].told):  # noqa: SIM110
        if es.values[es.queue[k]] == math.inf:
            return False
    return True


@spliced
def _refit(es: Strategy, archive: Archive) -> float:
    status, summary = es.status[0], archive.summary[0]
    count, mean = summary.stored - status.first_stored, es.distribution[0, MEAN]
    summary.trust = max(
        quadratic_model.fit(es.model, archive, count, mean, es.U, status.sigma), 0.0
    )
    return summary.trust


@routine
def _report_spread(es: Strategy, archive: Archive) -> None:
    """How far the middle of the latest values lies above the least. At 0 the search is flat."""
    status, summary, latest = es.status[0], archive.summary[0], es.model.values
    count = min(summary.stored - status.first_stored, status.size, len(latest))
    quadratic_model.rank_latest(es.model, archive, count)
    least = latest[es.model.order[0]] if count else 0.0
    summary.spread = latest[es.model.order[count // 2]] - least if count else 0.0
    is_flat = summary.spread <= ROUNDING * abs(least)
    status.flat = status.flat + 1 if is_flat else 0


@spliced
def _plan_generation(es: Strategy, archive: Archive, size: int) -> None:
    """Refit the model, unless it has been of no use, and decide how many to evaluate at first."""
    status = es.status[0]
    evaluated, has_skipped = status.told, status.told < status.size
    if size != status.size:
        resize(es, archive, size)
    status.told, status.wanted = 0, size
    if status.idle > 0:
        status.idle -= 1
        return
    trust = archive.summary[0].trust if has_skipped else _refit(es, archive)
    if trust >= _trust_to_skip(es, archive):
        status.wanted = max(
            int(1 + archive.tuning[0].share_evaluated * status.size), evaluated // 3
        )
    if trust < archive.tuning[0].trust_to_keep and status.generation > 2:
        status.patience = min(2 * status.patience + 1, _MOST_IDLE_GENERATIONS)
        status.idle, es.model.status[0].terms = status.patience, 0
    else:
        status.patience = 0


@inline
def _trust_to_skip(es: Strategy, archive: Archive) -> float:
    """A model without products fits its own points more easily than it ranks new ones."""
    tuning, d = archive.tuning[0], len(es.U)
    is_full = 2 * es.model.status[0].terms == (d + 1) * (d + 2)
    return tuning.trust_to_skip if is_full else tuning.trust_to_skip_if_partial
