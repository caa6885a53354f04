import pytest
from playwright.sync_api import expect

CURVE = "document.getElementById('curve').data?.[0]"


@pytest.mark.parametrize("kind", ["Perceptron", "Linear", "BP"])
def test_clicked_points_train_and_the_boundary_and_curve_move(tab, kind):
    tab.press("Clear")
    for name, spots in {"A": [(-0.8, 0.1), (-0.3, 0.7), (0.5, 0.9)], "B": [(0.7, 0.4), (0.1, -0.2)]}.items():
        tab.press(f"Class {name}")
        for spot in spots:
            tab.click_at(*spot)
    expect(tab.locator("#plane")).to_have_attribute("data-points", "5")
    tab.press(kind)
    tab.until("state.net?.model.kind === state.network.kind")
    before, weights = tab.picture(), tab.read("[...state.net.weights]")
    tab.press("Train")
    tab.until(f"state.score?.value === 1 && {CURVE}?.x.length > 2")
    assert tab.picture() != before
    assert tab.read("[...state.net.weights]") != weights
    assert int(tab.get_attribute("#plane", "data-epoch")) > 0
