"""What the policy earns: it is compared with fixed schedules, and with itself less one search.

The schedules are chosen on one draw of the training's kinds of task, by the training's reward.
All variants are then measured on another draw. The training has seen neither.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from bbselect.optimizers.auto.episodes import EPISODES, SEARCHES
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.auto.policy import Policy, shipped_policy
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.families.problem import FamilyProblem
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem
from bbselect.running.driver import run
from bbselect.running.recorders import BestPoint, HittingTimes
from bbselect.running.runs import final_target
from bbselect.selection.policy.baselines import fixed_schedule, without_search
from bbselect.selection.policy.experience import Task, try_policies
from bbselect.selection.policy.tasks import Curriculum
from benchmarks.minimize.pairings import wins

_SOURCES = {ManyAffine: "MA-BBOB", BBOB: "BBOB", FamilyProblem: "families"}
_LONGEST_SCHEDULE = 4
_CHOOSING_SEED, _MEASURING_SEED = 101, 102
_PARAMETERS = Path(__file__).parents[2] / "conf/base/parameters_policy.yml"


def shipped_and_simpler(choosing_tasks: int = 200) -> dict[str, Policy]:
    policy = shipped_policy()
    schedule = best_schedule(policy, _draw_tasks(choosing_tasks, _CHOOSING_SEED))
    names = [f"{SEARCHES[EPISODES[kind].search]} (kind {kind})" for kind in schedule]
    return {
        "the shipped policy": policy,
        f"one search, restarted: {names[0]}": fixed_schedule(policy, schedule[:1]),
        f"fixed schedule: {', '.join(names)}": fixed_schedule(policy, schedule),
    } | {f"without {it}": without_search(policy, k) for k, it in enumerate(SEARCHES)}


def compare(variants: Mapping[str, Policy], tasks: int = 1500) -> pd.DataFrame:
    """Return a row for each variant and task. Gains and wins are against the first variant."""
    rows = pd.DataFrame(
        {"variant": name, "task": number, "source": _SOURCES[type(task.problem)]}
        | _measure(variant, task, seed=number)
        for number, task in enumerate(_draw_tasks(tasks, _MEASURING_SEED))
        for name, variant in variants.items()
    )
    first = rows.drop_duplicates("task").set_index("task").loc[rows["task"]]
    return rows.assign(
        aocc_gain=rows["aocc"] - first["aocc"].to_numpy(),
        won=wins(rows["best_value"], first["best_value"]),
    )


def best_schedule(policy: Policy, tasks: Sequence[Task]) -> list[int]:
    """Append the kind of episode that earns the most, for as long as one adds anything."""
    schedule: list[int] = []
    while len(schedule) < _LONGEST_SCHEDULE:
        candidates = [[*schedule, kind] for kind in range(len(EPISODES)) if kind not in schedule]
        candidates += [schedule] if schedule else []
        policies = [fixed_schedule(policy, kinds) for kinds in candidates]
        rewards = [try_policies(policies, it, [k] * len(policies))[1] for k, it in enumerate(tasks)]
        best = candidates[np.mean(rewards, axis=0).argmax()]
        if best == schedule:
            break
        schedule = best
    return schedule


def _draw_tasks(count: int, seed: int) -> list[Task]:
    shares = yaml.safe_load(_PARAMETERS.read_text(encoding="utf-8"))["policy"]["shares"]
    mixtures = [random_problem(d, 2 + k % 5, k, seed) for d in (2, 3, 5, 10) for k in range(50)]
    curriculum, random = Curriculum(shares, mixtures), np.random.default_rng(seed)
    return [curriculum.draw(random) for _ in range(count)]


def _measure(policy: Policy, task: Task, seed: int) -> dict[str, float]:
    """The AOCC is NaN where the least value is unknown."""
    problem, budget, outliers, start, width = task
    least, best = problem.least_value, BestPoint(1, problem.dimension)
    hits = HittingTimes(1, budget, least or 0.0)
    target = -np.inf if least is None else final_target(least)
    optimizer = Auto(policy=policy, x0=start, width=width)
    run(problem, optimizer, budget, [seed], [best, hits], target, outliers)
    aocc = np.nan if least is None else hits.aocc.item()
    return {"aocc": aocc, "best_value": max(best.values.item(), target)}
