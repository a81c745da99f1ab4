import ast
import inspect

from bbselect.hooks import limits
from bbselect.pipeline_registry import register_pipelines
from bbselect.pipelines.wiring import Wiring


def test_every_dataset_that_triggers_a_check_is_the_output_of_a_pipeline():
    names = set(limits._MADE_BY_EVALUATING)
    for node in ast.walk(ast.parse(inspect.getsource(limits))):
        match node:
            case ast.Compare(ast.Constant(name), _, [ast.Name("made")]):
                names.add(name)
            case ast.BinOp(ast.Name("made"), _, ast.Set() as several):
                names.update(ast.literal_eval(several))
    assert {"selectors", "added_runs"} <= names  # Both forms of condition were found.
    pipelines = register_pipelines(Wiring(only_on=True, black_box_features=True)).values()
    assert names <= {name for pipeline in pipelines for name in pipeline.all_outputs()}
