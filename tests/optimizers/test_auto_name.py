import shutil

import bbselect as bb
from bbselect.optimizers import registry
from bbselect.optimizers.auto.policy import SHIPPED


def test_auto_is_compiled_on_either_engine():
    problem = bb.Problem(lambda x: x @ x, [-1, -1], [2, 2], optimum=0)
    compiled, libraries = (
        bb.benchmark(problem, "auto", runs=2, budget_factor=20, engine=engine)
        for engine in ("compiled", "libraries")
    )
    assert set(libraries["engine"]) == {"compiled"}
    assert libraries["aocc"].equals(compiled["aocc"])
    assert "auto" not in registry.PORTFOLIO


def test_its_key_covers_the_policy(tmp_path, monkeypatch):
    assert registry._POLICY_FILE == SHIPPED
    keys = [registry.built_in(name).key for name in ("auto", "modcma")]
    monkeypatch.setattr(registry, "_POLICY_FILE", shutil.copy(SHIPPED, tmp_path / "policy.npz"))
    assert registry.built_in("auto").key == keys[0]
    (tmp_path / "policy.npz").write_bytes(b"retrained")
    assert registry.built_in("auto").key != keys[0]
    assert registry.built_in("modcma").key == keys[1]
