"""The explorer, as a reader uses it. Each expected value is worked out from the study's tables."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from playwright.sync_api import expect

from bbselect.problems.table import WEIGHTS
from bbselect.reports.rendering import render_page
from bbselect.reports.study.crowding import find_crowded_sets
from bbselect.reports.study.explorer import explore_problems
from bbselect.reports.study.shortlist import EVERYONE
from bbselect.reports.study.standings import rank_optimizers
from bbselect.reports.style import colour
from tests.end_to_end.browser import PHONE, needs_chromium, opened, overflow

pytestmark = pytest.mark.xdist_group("end_to_end")

MARKUP = '</script><img src=x onerror="alert(1)">$$'
# With these features, the problems lie at the left, the right, the top and the bottom of the plot.
PLACES = {"left": (0.0, 0.5), "right": (1.0, 0.5), "top": (0.5, 0.7), "bottom-f08": (0.5, 0.3)}
SCORES = {"steady": [0.5, 0.6, 0.7, 0.8], MARKUP: [0.9, 0.1, 0.7, 0.2], "few": [0.25] + [None] * 3}


def explorer_section(scores=SCORES, places=PLACES, dimensions=(2, 5), has_weights=True):
    def in_each_dimension(table):
        return pd.DataFrame({"dimension": dimensions}).merge(table, how="cross")

    names = pd.DataFrame({"problem": list(places)})
    problems = names.assign(kind=MARKUP)
    if has_weights:
        weights = dict.fromkeys(WEIGHTS, 0.0) | {"weight_1": 0.25, "weight_8": 0.75}
        problems = problems.assign(kind="generated", components=2, function=0, **weights)
    problems = in_each_dimension(problems)
    features = names.join(pd.DataFrame(places.values(), columns=["ic.h_max", MARKUP]))
    features = in_each_dimension(features)
    wide = in_each_dimension(names.join(pd.DataFrame(scores)))
    performance = wide.melt(["dimension", "problem"], var_name="algorithm", value_name="aocc")
    performance.loc[performance["dimension"] == 5, "aocc"] /= 2
    sets = in_each_dimension(names[:1].assign(method="greedy", size=1, repetition=1))
    standings = rank_optimizers(problems, performance, wide.iloc[:, :3])
    crowded = find_crowded_sets(sets, features, [])
    return explore_problems(problems, features, performance, sets, crowded, standings, EVERYONE)


def written(folder, section):
    (folder / "report.html").write_text(render_page("Title", [section]), "utf-8")
    return folder / "report.html"


def position(page, problem):
    """Where on the screen the plot draws one of the `PLACES`."""
    page.wait_for_selector(".explorer[aria-busy=false]")
    page.locator(".plot").scroll_into_view_if_needed()
    across, up = np.subtract(PLACES[problem], 0.5).tolist()
    return page.evaluate(
        """async ([x, y]) => {
          const [view] = Bokeh.index.roots;
          await view.ready;
          const { left, top } = view.canvas_view.el.getBoundingClientRect();
          return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)];
        }""",
        [across, up],
    )


def colour_at(page, problem):
    x, y = position(page, problem)
    shot = page.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
    return to_hex(imread(BytesIO(shot))[0, 0])


def rows(page):
    return [row.split("\t") for row in page.locator(".problem tr").all_inner_texts()]


@needs_chromium
def test_pointing_at_a_problem_shows_its_results_and_components(browser, tmp_path):
    with opened(browser, written(tmp_path, explorer_section())) as page:
        title = page.locator(".problem h3")
        page.mouse.move(*position(page, "left"))
        expect(title).to_have_text("left")
        assert rows(page) == [
            ["optimizer", "AOCC", "regret"],
            [MARKUP, "0.9000", "0.0000"],
            ["steady", "0.5000", "0.4000"],
            ["few", "0.2500", "0.6500"],
            ["component", "weight"],
            ["f8 Rosenbrock", "0.750"],
            ["f1 Sphere", "0.250"],
        ]
        page.mouse.click(*position(page, "top"))
        expect(page.locator(".problem")).to_contain_text("Held")
        page.mouse.move(*position(page, "right"))
        expect(title).to_have_text("top")
        expect(page.locator(".problem .winner")).to_have_count(2)

        page.get_by_label("Dimension").select_option("5d")
        expect(title).to_have_count(0)
        page.get_by_label("Find a problem").fill("M-F8")
        assert rows(page)[1:3] == [["steady", "0.4000", "0.0000"], [MARKUP, "0.1000", "0.3000"]]


@needs_chromium
def test_each_colouring_paints_the_dots_as_its_legend_says(browser, tmp_path):
    with opened(browser, written(tmp_path, explorer_section())) as page:
        legend, colour_by = page.locator(".legend > span"), page.get_by_label("Colour by").first
        expect(legend).to_have_text(["steady (2)", f"{MARKUP} (1)", "a tie (1)"])
        assert colour_at(page, "right") == colour("steady") != colour_at(page, "left")

        colour_by.select_option("regret (gap by problem)")
        expect(page.locator("[name=choice]")).to_have_value("steady (SBS)")
        expect(legend).to_have_text(["0.00", "", "0.400"])
        assert colour_at(page, "right") == colour_at(page, "top") != colour_at(page, "left")

        colour_by.select_option("feature")
        assert [colour_at(page, "left"), colour_at(page, "right")] == ["#440154", "#fde724"]

        colour_by.select_option("training set")
        expect(legend).to_have_text(["in the set (1)", "other problems (3)"])
        assert [colour_at(page, "left"), colour_at(page, "right")] == ["#0072b2", "#d9d9d9"]


@needs_chromium
def test_a_tap_shows_200_optimizers_on_own_data(browser, tmp_path):
    scores = np.random.default_rng(0).uniform(-9e4, -1e4, (200, 4))
    named = {f"{MARKUP}{number:0100}": row for number, row in enumerate(scores)}
    section = explorer_section(named, dimensions=[0], has_weights=False)
    with opened(browser, written(tmp_path, section), PHONE) as page:
        page.touchscreen.tap(*position(page, "right"))
        expect(page.locator(".problem h3")).to_have_text("right")
        shown = [float(score) for _, score, _ in rows(page)[1:]]
        assert shown == pytest.approx(sorted(scores[:, 1], reverse=True), abs=0.6)
        assert overflow(page) == 0


def test_features_on_a_line_give_a_reason_instead_of_a_plot():
    on_a_line = {name: (place, place) for place, name in enumerate(PLACES)}
    (reason,) = explorer_section(places=on_a_line, dimensions=[2]).blocks
    assert reason.startswith("There is no plot for 2d")
