import shutil

import numpy as np
import pandas as pd
import pytest

from bbselect.datasets import policies
from bbselect.datasets.policies import PolicyDataset, TrainingDataset
from bbselect.optimizers.auto import policy as auto_policy
from bbselect.pipelines.policy import PolicyParameters
from bbselect.pipelines.policy.nodes import plan_training
from bbselect.problems.table import from_table
from bbselect.selection.policy.training import Training
from tests.studies import Study

SETTINGS = {
    "rounds": 6,
    "tasks_per_round": 3,
    "instance_sets": {"method": "random", "size": 5},
    "seed": 0,
}
POLICY, CHECKPOINTS = "data/06_models/policy.npz", "data/06_models/policy_training"


@pytest.fixture(scope="module")
def trained(finished_study, tmp_path_factory):
    study = Study(shutil.copytree(finished_study, tmp_path_factory.mktemp("policy") / "study"))
    study.configure(policy=SETTINGS)
    study.run("policy")
    return study


@pytest.fixture
def copy(trained, tmp_path):
    return Study(shutil.copytree(trained.folder, tmp_path / "study"))


@pytest.fixture
def rounds_done(monkeypatch):
    numbers = []

    def do_round(training, learner, number, pool, original=Training.do_round):
        numbers.append(number)
        return original(training, learner, number, pool)

    monkeypatch.setattr(Training, "do_round", do_round)
    return numbers


def plan(study, **changes):
    parameters = PolicyParameters(**SETTINGS | {"shares": "ma-bbob"} | changes)
    return plan_training(study.table("problems"), study.table("instance_sets"), parameters)


def test_the_trained_policy_can_replace_the_shipped_one(trained, monkeypatch):
    file = trained.folder / POLICY
    monkeypatch.setattr(auto_policy, "SHIPPED", file)
    policy = auto_policy.shipped_policy.__wrapped__()
    np.testing.assert_equal(policy, PolicyDataset(str(file)).load())
    for array, untrained in zip(policy, auto_policy.untrained_policy(), strict=True):
        assert array.shape == untrained.shape
        assert np.isfinite(array).all()
        assert not np.allclose(array, untrained)
    with np.load(file) as arrays:
        assert {array.dtype.name for array in arrays.values()} == {"float32"}
    assert file.stat().st_size < 1e6
    assert trained.table("policy_rewards")["round"].tolist() == [1, 2, 3, 4, 5, 6]


def test_a_stopped_run_resumes_on_more_threads_and_ends_with_the_same_policy(
    trained, study, rounds_done, monkeypatch
):
    def stop_in_the_fifth_round(training, learner, number, pool, original=Training.do_round):
        reward = original(training, learner, number, pool)
        if number == 4:
            raise KeyboardInterrupt
        return reward

    study.configure(policy=SETTINGS)
    with monkeypatch.context() as patch:
        patch.setattr(Training, "do_round", stop_in_the_fifth_round)
        assert "Aborted" in study.run("policy", status=1)
    assert not TrainingDataset(str(study.folder / CHECKPOINTS)).exists()
    assert not (study.folder / POLICY).exists()

    study.run("policy", "workers=3")
    assert rounds_done == [0, 1, 2, 3, 4, 4, 5]
    assert (study.folder / POLICY).read_bytes() == (trained.folder / POLICY).read_bytes()
    resumed, whole = (TrainingDataset(str(it.folder / CHECKPOINTS)) for it in (study, trained))
    assert resumed.exists()
    np.testing.assert_equal(resumed.load().to_arrays(), whole.load().to_arrays())


def test_another_plan_starts_afresh_and_keeps_the_earlier_checkpoint(trained, copy, rounds_done):
    copy.run("policy", "policy.rounds=1,policy.shares=fit")
    assert len(copy.table("policy_rewards")) == 1
    copy.run("policy")
    assert rounds_done == [0]
    assert (copy.folder / POLICY).read_bytes() == (trained.folder / POLICY).read_bytes()


def test_other_problems_or_other_code_start_afresh(trained, tmp_path, rounds_done, monkeypatch):
    dataset, training = TrainingDataset(str(tmp_path)), plan(trained, rounds=1, tasks_per_round=1)
    dataset.save(training)
    dataset.save(training)
    assert rounds_done == [0]
    training.curriculum.mixtures.pop()
    dataset.save(training)
    monkeypatch.setattr(policies, "code_version", lambda module: "edited")
    dataset.save(training)
    assert rounds_done == [0, 0, 0]


@pytest.mark.parametrize("pattern", [POLICY, f"{CHECKPOINTS}/*.npz"])
def test_a_file_that_was_changed_is_neither_used_nor_replaced(copy, rounds_done, pattern):
    (file,) = copy.folder.glob(pattern)
    file.write_text("mine")
    assert f"{file.name}, which bbselect did not write" in copy.error("policy")
    assert file.read_text() == "mine"
    assert not rounds_done


def test_the_mixtures_are_all_repetitions_of_the_named_sets(trained):
    problems, sets = from_table(trained.table("problems")), trained.table("instance_sets")
    others = sets.assign(method="greedy", problem=next(iter(problems.keys() - sets["problem"])))
    parameters = PolicyParameters(**SETTINGS, shares="ma-bbob")
    training = plan_training(trained.table("problems"), pd.concat([sets, others]), parameters)
    assert set(sets["repetition"]) == {1, 2}
    keys = sorted(problem.key for problem in training.curriculum.mixtures)
    assert keys == sorted(problems[name].key for name in sets["problem"])


def test_the_order_of_the_shares_and_shares_of_0_do_not_count(trained):
    shares = plan(trained, shares={"fit": 1, "ma-bbob": 0, "bbob": 2}).curriculum.shares
    assert list(shares.items()) == [("bbob", 2), ("fit", 1)]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("policy.instance_sets.method=greedy", "no instance set greedy 5"),
        ("policy.shares.block=1", "blocks"),
        ("policy.shares.fit=-1", "policy.shares.fit is -1"),
        ("policy.rounds=0", "policy.rounds is 0"),
    ],
)
def test_impossible_settings_are_refused(copy, setting, message):
    assert message in copy.error("policy", setting)


def test_a_missing_set_is_refused_before_the_earlier_pipelines_run(tmp_path):
    study = Study(tmp_path)
    earlier = "generation,performance,features,feature_selection,instance_selection"
    assert "no instance set random 120" in study.error(f"{earlier},policy")
    assert not list(tmp_path.glob("data/0*"))
