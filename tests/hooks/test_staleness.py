import shutil

import pandas as pd
import pytest

from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.provenance import Provenance
from bbselect.workflow.storage import write_record
from tests.studies import UP_TO_MODELING, Study


@pytest.mark.parametrize(
    ("change", "cause", "rerun"),
    [
        (
            "performance.runs=3",
            "performance.runs was 2 and is 3",
            "performance,instance_selection",
        ),
        (
            "features.seed=1",
            "features.seed was 0 and is 1",
            "features,feature_selection,instance_selection",
        ),
    ],
)
def test_a_later_pipeline_names_the_change_and_its_advice_works(study, change, cause, rerun):
    message = study.error("modeling", change)
    assert cause in message
    assert message.strip().endswith(f"--pipelines {rerun}")
    study.run(rerun, change)
    study.run("modeling", change)


def test_what_decides_no_stored_result_may_change(study):
    study.run("modeling", "modeling.seed=1,performance.run_timeout=5,workers=2")


def test_rerunning_only_the_start_does_not_freshen_the_rest(study):
    study.run("generation", "generation.seed=1")
    assert "problems has changed" in study.error("modeling", "generation.seed=1")
    study.run("generation")
    study.run("modeling")


def test_only_missing_outputs_keeps_nothing_stale(study):
    (study.folder / "data/07_model_output/gap_closed.parquet").unlink()
    message = study.error(UP_TO_MODELING, "generation.seed=1", "--only-missing-outputs")
    assert "generation.seed was 0 and is 1" in message
    study.run(UP_TO_MODELING, "", "--only-missing-outputs")
    assert len(study.table("gap_closed"))


def test_a_table_replaced_by_hand_is_used_but_outdates_what_came_from_the_old_one(study):
    halved = study.table("performance").assign(aocc=lambda table: table["aocc"] / 2)
    halved.to_parquet(study.folder / "data/03_primary/performance.parquet")
    assert "performance has changed" in study.error("modeling")
    study.run("instance_selection,modeling")


def test_deleting_shards_to_save_space_outdates_nothing(study):
    shutil.rmtree(study.folder / "data/03_primary/runs")
    study.run("modeling")


def test_a_given_folder_counts_by_its_content(study):
    folder = study.folder / "mine"
    folder.mkdir()
    for name, row in [("weights", [1.0] * 24), ("iids", [1] * 24), ("opt_locs", [0.5, 1.0])]:
        pd.DataFrame([row]).to_csv(folder / f"{name}.csv")
    study.run("generation", "problem_folder=mine")
    folder = folder.rename(study.folder / "moved")
    study.run("performance", "problem_folder=moved")
    pd.DataFrame([[0.5, 2.0]]).to_csv(folder / "opt_locs.csv")
    assert "problem_folder has changed" in study.error("performance", "problem_folder=moved")


def test_own_tables_are_not_mixed_with_generated_problems(study):
    study.table("features")[["problem", "ela_distr.skewness"]].to_csv("features.csv", index=False)
    wide = study.table("performance").pivot(index="problem", columns="algorithm", values="aocc")
    wide.to_csv("performance.csv")
    own = "data_dir=data,features_file=features.csv,performance_file=performance.csv"
    study.configure(own_data={"better": "higher"})
    study.run("own_data", own, "--to-outputs", "problems")
    study.run("feature_selection", own)
    assert "would generate problems" in study.error("generation,feature_selection", own)
    study.run("generation")
    assert "problems has changed" in study.error("feature_selection", own)
    study.run("own_data", own, "--to-outputs", "problems")
    pd.read_csv("features.csv")[::-1].to_csv("features.csv", index=False)
    message = study.error("feature_selection", own)
    assert "features_file has changed" in message
    assert "--pipelines own_data" in message


def test_an_edited_problem_file_is_noticed_whatever_its_letter_case(tmp_path):
    user, given = Study(tmp_path), "problem_folder=mine"
    (folder := tmp_path / "mine").mkdir()
    for name, width in (("weights.csv", 24), ("iids.csv", 24), ("OPT_LOCS.CSV", 2)):
        pd.DataFrame(1, range(2), range(width)).to_csv(folder / name)
    user.run("generation", given)
    pd.DataFrame(2, range(2), range(2)).to_csv(folder / "OPT_LOCS.CSV")
    assert "problem_folder has changed" in user.error("features", given)


def test_a_run_that_outdates_one_of_its_own_inputs_stops_there(study):
    """The stored sets are fine at the start, and not once the run has replaced the features."""
    (study.folder / "data/.origins/selected_features.json").unlink()  # so they count as given
    features, selectors = study.table("selected_features"), study.table("selectors")
    message = study.error(
        "feature_selection,modeling", "feature_selection.correlation_threshold=0.5"
    )
    assert "(instance_sets): selected_features has changed" in message
    assert study.table("selected_features").shape != features.shape
    pd.testing.assert_frame_equal(study.table("selectors"), selectors)


@pytest.mark.parametrize(
    ("record", "repetitions", "is_stale"),
    [({}, [10, 3], False), ({}, [10, 4], True), ({"files_read": {}}, [10, 3], True)],
)
def test_a_default_that_an_upgrade_changes_outdates_nothing(
    tmp_path, record, repetitions, is_stale
):
    def sets(counts):
        return {"instance_selection.sizes": [24, 120], "instance_selection.repetitions": counts}

    stored = {"pipeline": "instance_selection", "settings": {"instance_selection": sets([10, 10])}}
    (tmp_path / ".origins").mkdir()
    content = Dependencies().content()
    write_record(stored | record | {"content": content}, tmp_path / ".origins/instance_sets.json")
    provenance = Provenance(tmp_path, lambda _: Dependencies(), lambda _: sets(repetitions))
    assert bool(provenance.stale_reasons(["instance_sets"])) == is_stale


@pytest.mark.parametrize(("features", "is_stale"), [("ela", False), ("black_box", True)])
def test_new_black_box_features_outdate_only_the_released_selectors_that_used_them(
    tmp_path, features, is_stale
):
    settings = {"modeling.features": features}
    record = {
        "pipeline": "modeling",
        "settings": {"modeling": settings},
        "inputs": {"selector_feature_shards": "an earlier content"},
        "content": Dependencies().content(),
    }
    (tmp_path / ".origins").mkdir()
    write_record(record, tmp_path / ".origins/selectors.json")
    provenance = Provenance(tmp_path, lambda _: Dependencies(), lambda _: settings)
    assert bool(provenance.stale_reasons(["selectors"])) == is_stale
