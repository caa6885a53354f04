from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

WEIGHTS = "[...state.net.weights]"
LEAN = Path(__file__).with_name("teach_lean.js").read_text("utf-8")


@pytest.fixture
def visit(visit):
    return partial(visit, before=LEAN, reduced_motion="reduce")


def present(tab):
    tab.press("Present")
    tab.wait_for_selector("body.present")
    tab.drawn()


def test_the_plane_and_the_curve_fill_the_screen_in_large_type(visit):
    tab = visit(before=None)
    present(tab)
    plane, curve = (tab.locator(part).bounding_box() for part in ("#plane", "#curve"))
    assert plane["width"] == plane["height"] > 570
    assert plane["width"] + curve["width"] > 1280
    assert tab.run("plane/view.js", "m.plane.frame.colours.zoom") > 1.7
    assert tab.evaluate("document.documentElement.scrollHeight") == 768
    assert tab.serious_findings() == []
    assert tab.locator("#error").evaluate("""(figure) => {
        figure.textContent = "7.13e−32";
        return figure.scrollWidth <= figure.clientWidth;
    }""")
    tab.keyboard.press("i")
    expect(tab.locator("#inspector")).to_be_visible()
    tab.keyboard.press("Escape")
    expect(tab.locator("#side")).to_be_visible()
    tab.drawn()
    assert tab.run("plane/view.js", "m.plane.frame.colours.zoom") == 1


def test_a_clicker_steps_forwards_and_back(tab):
    present(tab)
    seen = [tab.read(WEIGHTS)]
    for key in ("PageDown", "ArrowRight"):
        tab.keyboard.press(key)
        tab.until(f"state.history.snapshots.length === {len(seen) + 1}")
        seen.append(tab.read(WEIGHTS))
    assert seen[0] != seen[1] != seen[2]
    for key, place in (("PageUp", 1), ("ArrowLeft", 0), ("PageUp", 0), ("PageDown", 1), ("PageDown", 2)):
        tab.keyboard.press(key)
        assert tab.read(WEIGHTS) == seen[place]
    tab.train()
    tab.keyboard.press("PageDown")
    assert tab.read("state.status") == "done"


def test_space_trains_whatever_was_clicked_last(tab):
    tab.preset("xor")
    tab.click("#reseed")
    tab.click_at(0.5, 0.5)
    tab.click("#reseed")
    for status in ("running", "paused"):
        tab.keyboard.press("Space")
        assert tab.read("[state.status, state.training.seed]") == [status, 2]


def test_keys_leave_typing_and_tabbed_buttons_alone(tab):
    tab.locator("#setting-learning_rate").press_sequentially(" rf?")
    assert " rf?" in tab.input_value("#setting-learning_rate")
    tab.fill("#setting-learning_rate", "")
    tab.focus("#reset")
    tab.keyboard.press("Tab")
    seed = tab.read("state.training.seed ?? 0")
    tab.keyboard.press("Space")
    assert tab.read("[state.status, state.training.seed]") == ["idle", seed + 1]


def test_a_question_mark_lists_the_keys(visit):
    tab = visit(locale="zh-CN")
    tab.keyboard.press("?")
    expect(tab.get_by_role("dialog", name="快捷键")).to_contain_text("Page Down")


def test_a_clicker_turns_the_pages_of_a_lesson_with_nothing_to_train(visit):
    tab = visit("/lessons/neuron")
    tab.wait_for_selector("body[data-step='1']")
    present(tab)
    tab.get_by_role("slider", name="w1").click()
    for key, step in (("PageDown", 2), ("PageUp", 1)):
        tab.keyboard.press(key)
        tab.wait_for_selector(f"body[data-step='{step}']")


def test_present_mode_carries_on_into_the_next_lesson(visit):
    tab = visit("/lessons/neuron")
    tab.wait_for_selector("body[data-step='1']")
    tab.locator("[data-go]").last.click()
    expect(tab.locator("#lesson-check")).to_be_visible()
    expect(tab.locator("#lesson-end")).to_be_hidden()
    present(tab)
    expect(tab.locator("#goals")).to_be_in_viewport(ratio=0.99)
    tab.keyboard.press("n")
    tab.wait_for_url("**/lessons/perceptron")
    tab.wait_for_selector("body.present[data-step='1']")
