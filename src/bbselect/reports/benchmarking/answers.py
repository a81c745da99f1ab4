"""The first screen: the reader's questions with their answers, and the terms that they use."""

from collections.abc import Iterator, Sequence

from bbselect.assessment.comparison import Comparison, ratio_column
from bbselect.assessment.scores import MANY_FUNCTIONS
from bbselect.assessment.significance import SIGNIFICANCE_LEVEL
from bbselect.assessment.suite_descriptions import describe
from bbselect.assessment.suite_results import SuiteResults
from bbselect.reports.benchmarking import verdicts, views
from bbselect.reports.benchmarking.outlier_section import outlier_answer
from bbselect.reports.page import Answer, Definitions, Section
from bbselect.reports.wording import AOCC_DEFINITION, counted, joined

_TERMS = {
    "AOCC": AOCC_DEFINITION,
    "best, undecided": (
        "An optimizer is best only if the 95% interval of its lead over each other one lies above "
        f"zero. With {MANY_FUNCTIONS} or more functions, the interval is over the functions; with "
        "fewer, it is over the runs, if each optimizer has two or more on each. Each function "
        "weighs the same, and its instances count as repetitions. Dimensions and suites are never "
        "pooled."
    ),
    "runtime, ERT": (
        "A runtime is the number of evaluations that a run needs to reach a target. The expected "
        "runtime (ERT) is the number that all runs spent on the way to a target, divided by the "
        "number of runs that reached it."
    ),
    "times fewer evaluations": (
        "The ratio of two optimizers' ERTs, as a geometric mean over the functions and the targets "
        "that both reach."
    ),
    "A12": (
        "The chance that a run of one optimizer scores better than a run of the other on the same "
        "function (Vargha and Delaney). 0.5 is no effect, and 0.71 counts as a large one."
    ),
}
_VIRTUAL_BEST = (
    "COCO's reference, which has for each function and target the least ERT of all optimizers that "
    "were submitted in those years. It is no optimizer, and takes part in no ranking or test."
)


def answers_section(suites: Sequence[SuiteResults]) -> Section:
    answers = [it for suite in suites for it in _answers(suite, is_alone=len(suites) == 1)]
    return Section("", [*answers, _definitions(suites)], opens_page=True)


def _answers(suite: SuiteResults, is_alone: bool) -> Iterator[Answer]:
    where = "" if is_alone else f" on {suite.name}"
    for d, comparison in suite.by_dimension.items():
        title = views.dimension_title(suite, comparison)
        if comparison.functions:
            question = f"Which optimizer is best{where} in {d}d{_conditions(comparison)}?"
            yield Answer(question, _best(comparison), title)
        else:
            question = f"Which optimizer is best{where} in {d}d?"
            yield Answer(question, "There is no function that all of them ran on.", title)
    rivalled = [it for it in suite.comparisons if len(it.algorithms) > 1]
    if focused := [it for it in rivalled if it.focus]:
        yield Answer(
            f"How does {focused[0].focus} do{where}, after Holm's correction?",
            " ".join(map(_record, focused)),
        )
    if rivalled:
        question = f"Which gets closest{where} with a tenth of the budget?"
        yield Answer(question, " ".join(map(_early_leaders, rivalled)))
    if suite.by_level:
        yield outlier_answer(suite, is_alone)
    if referenced := [it for it in suite.comparisons if it.references]:
        question = f"How do they compare with COCO's virtual best{where}?"
        yield Answer(question, " ".join(map(_distance_to_reference, referenced)))


def _conditions(comparison: Comparison) -> str:
    """Name the budget, and the functions if the answer holds for those alone."""
    count, budget = len(comparison.functions), f" within {comparison.budget:,} evaluations"
    if (level := comparison.runs["outlier_level"].max()) > 0:
        budget += f" at outlier level {level:g}"
    is_narrow = count > 1 and not comparison.scores.over_functions
    return f", on these {count} functions and{budget}" if is_narrow else f",{budget}"


def _best(comparison: Comparison) -> str:
    """Give the verdict, and what else sets the first two apart."""
    scores, sentences = comparison.scores, [verdicts.verdict(comparison)]
    if len(scores.means) > 1:
        first, second = scores.means.index[:2]
        pair, speedup = scores.versus(first).iloc[0], comparison.speedup(first, second)
        is_split = len(scores.leaders) > 1 and pair["wins"] and pair["losses"]
        if is_split:
            wins = counted(pair["wins"], "function")
            sentences.append(f"Head to head, {first} wins {wins} and {second} {pair['losses']}.")
        is_decided = speedup.speedup_low > 1 or speedup.speedup_high < 1
        if is_decided or (speedup.reached_by_both and not is_split):
            sentences.append(verdicts.speed_verdict(first, second, speedup))
    if comparison.left_out:
        left_out = counted(len(comparison.left_out), "function")
        sentences.append(f"This leaves out {left_out} that not every optimizer ran on.")
    return " ".join(sentences)


def _record(comparison: Comparison) -> str:
    table = comparison.versus
    decided = table[table["p_holm"] < SIGNIFICANCE_LEVEL]
    better, worse = (decided["is_ahead"] == it for it in (True, False))
    return (
        f"In {comparison.dimension}d it beats {better.sum()} of {counted(len(table), 'rival')} "
        f"and loses to {worse.sum()}."
    )


def _early_leaders(comparison: Comparison) -> str:
    tenth = comparison.budgets[-2:][0]
    return f"In {comparison.dimension}d: {verdicts.best_at(comparison, tenth)}."


def _distance_to_reference(comparison: Comparison) -> str:
    first, reference = comparison.ranking.iloc[0], next(iter(comparison.references))
    ratio, start = (
        first[ratio_column(reference)],
        f"In {comparison.dimension}d, {first['algorithm']}",
    )
    if not ratio > 0:
        return f"{start} reaches no target to compare."
    return (
        f"{start} needs {verdicts.times(ratio)} times the evaluations of {reference}, on the "
        f"{first['targets_reached_by_any_run']:.0%} of targets that it reaches."
    )


def _definitions(suites: Sequence[SuiteResults]) -> Definitions:
    terms = {}
    for suite in suites:
        it = describe(suite.name)
        term = f"{it.precision}, target" + f" ({suite.name})" * (len(suites) > 1)
        terms[term] = f"{it.measure} There are {len(it.targets)} targets, {it.targets.span}."
    terms |= _TERMS
    bests = {name: None for suite in suites for it in suite.comparisons for name in it.references}
    if bests:
        terms[joined(bests)] = _VIRTUAL_BEST
    return Definitions(terms, "What the terms mean", folded=True)
