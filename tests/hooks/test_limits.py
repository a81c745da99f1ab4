import ast
import inspect

from bbselect.hooks import limits
from bbselect.pipeline_registry import register_pipelines
from bbselect.pipelines.wiring import Wiring


def test_every_dataset_that_triggers_a_check_is_the_output_of_a_pipeline():
    names = {*limits._MADE_BY_EVALUATING, *limits._NEED_AOCC}
    for node in ast.walk(ast.parse(inspect.getsource(limits))):
        match node:
            case ast.Compare(ast.Constant(name), _, [ast.Name("made")]):
                names.add(name)
            case ast.BinOp(ast.Name("made"), _, ast.Set() as several):
                names.update(ast.literal_eval(several))
    assert {"selectors", "added_runs"} <= names  # Both forms of condition were found.
    wirings = (
        Wiring(only_on=True, black_box_features=True),
        Wiring(own_features=True, explanations=True, rounds=True),
    )
    pipelines = [it for wiring in wirings for it in register_pipelines(wiring).values()]
    assert names <= {name for pipeline in pipelines for name in pipeline.all_outputs()}
