"""Before `minimize` trusts a sample or a journal, it checks that they are of the same function."""

from typing import Literal

import pandas as pd

from bbselect.advice.earlier import Sample
from bbselect.advice.evaluator import Evaluator
from bbselect.advice.history import CHECK
from bbselect.advice.run_journal import RunJournal
from bbselect.advice.same_function import check_same_function
from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import Box


def resume(
    evaluator: Evaluator, space: Space, sample: Sample | None, journal: RunJournal | None
) -> None:
    """Put the journal into the history, and repeat a few evaluations at the budget's expense.

    The journal is written only after the check. If it has spent the budget already, it is still
    checked, since its result would otherwise be returned for any function, but it is not written.
    """
    history, box, repeats = evaluator.history, Box(space.lower, space.upper), []

    def repeat(point: Floats) -> float:
        repeats.append((point, evaluator.unrecorded(point)))
        return repeats[-1][1]

    def check(table: pd.DataFrame, kind: Literal["sample", "journal"]) -> None:
        most_calls = (evaluator.budget if is_spent else left) - len(repeats)
        try:
            check_same_function(table, repeat, box, most_calls, history.sign < 0, kind)
        except InputError as refusal:
            raise refusal from evaluator.error

    if journal:
        journal.fill(history)
    left = evaluator.budget - history.count
    is_spent = left <= 0
    if journal:
        if not is_spent:
            journal.check_writable()
        check(journal.table, "journal")
    # The call that began this run of the journal has checked the same sample.
    if sample and not (journal and journal.earlier < history.count):
        check(sample.table, "sample")
    if is_spent:
        return
    if journal:
        journal.begin()
    for point, value in repeats:
        history.add(point[None], [value], CHECK)
        if journal:
            journal.add(point, value, CHECK)
