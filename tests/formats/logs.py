"""Real logs of cocoex and ioh, of runs that close in on the optimum at a chosen pace."""

import os

import cocoex
import ioh
import numpy as np

from bbselect.assessment.runtimes import Trials
from bbselect.running.targets import TARGETS

cocoex.log_level("error")

FAST, SLOW = 0.1, 0.9  # the factor by which each step shrinks the distance to the optimum
STEPS = 12


def distances(pace):
    return 0.9 * pace ** np.arange(STEPS)


def hitting_times_on_sphere(pace):
    return [min(np.flatnonzero(distances(pace) ** 2 <= t) + 1, default=np.inf) for t in TARGETS]


def walk(problem, optimum, pace):
    inwards = -np.copysign(np.eye(len(optimum))[0], optimum)
    for distance in distances(pace):
        problem(optimum + distance * inwards)


def observer(folder, kind, name=None, info=""):
    options = f'result_folder: "{folder.name}" outer_folder: "{folder.parent}"'
    options += f' algorithm_info: "{info}"' * bool(info) + f" algorithm_name: {name}" * bool(name)
    return cocoex.Observer(kind, os.fsencode(options))


def log_coco(folder, pace=FAST, name=None, info="", functions=(1,), instances=(1, 2), dimension=2):
    logger = observer(folder, "bbob", name, info)
    suite = cocoex.Suite("bbob", f"instances: {','.join(map(str, instances))}", "")
    for function in functions:
        for instance in instances:
            problem = suite.get_problem_by_function_dimension_instance(
                function, dimension, instance, logger
            )
            walk(problem, ioh.get_problem(function, instance, dimension).optimum.x, pace)
            problem.free()


def log_coco_suite(folder, name, function=1):
    """Random search on two instances, in the suite's least dimension."""
    logger, random = observer(folder, name), np.random.default_rng(0)
    suite = cocoex.Suite(name, "instances: 1,2", f"function_indices: {function}")
    for index in range(2):
        problem = suite.get_problem(index, logger)
        for _ in range(200):
            point = random.uniform(problem.lower_bounds, problem.upper_bounds) / 20
            if problem.number_of_constraints:
                problem.constraint(point)
            problem(point)
        problem.free()


def log_ioh(folder, pace=FAST, name=None, info="", functions=(1,), instances=(1, 2), dimension=2):
    problems = [ioh.get_problem(f, i, dimension) for f in functions for i in instances]
    log_ioh_problems(
        folder, problems, pace, algorithm_name=name or "algorithm_name", algorithm_info=info
    )


def ioh_logger(folder, **options):
    return ioh.logger.Analyzer(root=str(folder.parent), folder_name=folder.name, **options)


def log_ioh_problems(folder, problems, pace=FAST, optimum=None, **options):
    logger = ioh_logger(folder, **options)
    for problem in problems:
        problem.attach_logger(logger)
        walk(problem, problem.optimum.x if optimum is None else optimum, pace)
        problem.reset()
        problem.detach_logger()
    logger.close()


def final_erts(runs):
    """The ERT of the target 1e-8, by algorithm."""
    groups = runs.groupby("algorithm")
    return {name: Trials.of(rows).expected_runtimes()[0, -1] for name, rows in groups}
