import re

import pytest

from bbselect.datasets.figures import FiguresDataset
from bbselect.datasets.pages import PageDataset
from bbselect.reports.page import Plot
from tests.pipelines.reporting.made_up_study import (
    ma_bbob_problems,
    made_up_study,
    own_problems,
    run_reporting,
)


def report(study, folder):
    page = PageDataset(folder / "report.html")
    run_reporting(study, figures=FiguresDataset(folder / "figures"), report=page)
    return page.load()


def figure_numbers(folder, pattern):
    return sorted(int(path.name[3]) for path in (folder / "figures").glob(pattern))


def test_the_study_gives_eight_figures_and_a_page_that_holds_them(tmp_path):
    page = report(made_up_study(ma_bbob_problems()), tmp_path)
    for kind in ("png", "pdf"):
        assert figure_numbers(tmp_path, f"fig*_2d.{kind}") == list(range(1, 9))
    assert page.count("<img alt=") == 11  # with the portfolios, wins and footprints
    assert "Table 1 (2d)" in page
    assert "<td>modeling.sbs</td><td>all_problems</td>" in page
    assert not re.search(r"\bnan\b", re.sub(r"(?s)<script.*?</script>|<.*?>", " ", page))


def test_own_data_with_one_feature_and_awkward_names(tmp_path):
    study = made_up_study(
        own_problems(),
        algorithms=["<script>", "$x_{$"],
        partial=["../x"],
        features=["$y^{$"],
        methods=["greedy"],
        sizes=[5],
    )
    page = report(study, tmp_path)
    assert figure_numbers(tmp_path, "fig*_7d.png") == [1, 4, 6, 7, 8]
    assert re.findall(r"Figure (\d) \(7d\) is not drawn: \w", page) == ["5", "3", "2"]
    assert len(list(tmp_path.glob("figures/solver_*.png"))) == 3
    assert page.count("<script") == page.count("</script>")


@pytest.mark.parametrize(
    ("problems", "settings", "omitted"),
    [
        (ma_bbob_problems(dimensions=(3, 40), instances=0), {"repetitions": [1]}, []),
        (ma_bbob_problems(mixtures=0), {"methods": ["bbob"]}, [3]),
        (own_problems(24), {"repetitions": [1], "features": ["a", "b"]}, [8]),
    ],
    ids=["no BBOB", "only BBOB", "nothing unseen"],
)
def test_each_figure_is_drawn_or_explained(problems, settings, omitted):
    catalog = run_reporting(made_up_study(problems, **settings))
    sections = [catalog.load(name) for name in catalog.filter("_section$")]
    blocks = [block for section in sections for block in section.blocks]
    plots = [block for block in blocks if isinstance(block, Plot) and block.name.startswith("fig")]
    excuses = [block for block in blocks if isinstance(block, str) and "not drawn" in block]
    assert [int(excuse.split()[1]) for excuse in excuses] == omitted
    assert len(plots) + len(excuses) == 8 * problems["dimension"].nunique()
    assert all(plot.draw().axes for plot in plots)
