import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "zh-CN")])
def test_axe_finds_nothing_serious(visit, scheme, locale):
    tab = visit(color_scheme=scheme, locale=locale, reduced_motion="reduce")
    tab.until("state.net")
    assert tab.serious_findings() == []
    tab.preset("iris")
    tab.click("#more summary")
    tab.click(".tile.more")
    tab.train()
    tab.click("#action-pin")
    tab.wait_for_selector(".pin")
    assert tab.serious_findings() == []


@pytest.mark.without_curve
@pytest.mark.usefixtures("still")
def test_a_menu_closes_on_escape_on_tab_and_on_a_press_elsewhere(tab):
    anchor, items = tab.locator("#action-export"), tab.get_by_role("menuitem")
    for key in ("Escape", "Tab", None):
        anchor.click()
        expect(items.first).to_be_focused()
        tab.keyboard.press("ArrowUp")
        expect(items.last).to_be_focused()
        if key:
            tab.keyboard.press(key)
        else:
            tab.click("#measure")
        expect(items).to_have_count(0)
        expect(anchor).to_have_attribute("aria-expanded", "false")
        if key == "Escape":
            expect(anchor).to_be_focused()


@pytest.mark.without_curve
@pytest.mark.usefixtures("still")
def test_points_are_placed_moved_erased_and_trained_by_keyboard(tab):
    tab.press("Clear")
    tab.keyboard.press("Tab")
    expect(tab.locator("#plane")).to_be_focused()
    for key in [
        "Enter",
        "ArrowUp",
        "ArrowUp",
        "2",
        "Enter",
        "Shift+ArrowRight",
        *["ArrowLeft"] * 4,
        "Enter",
        "Delete",
    ]:
        tab.keyboard.press(key)
        tab.drawn()
    (_, (x, y)), labels = tab.read("[state.data.inputs, state.data.labels]")
    assert labels == ["A", "B"] and y == pytest.approx(2 * x, abs=0.01) and x > 0
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    tab.until("state.trained")


def test_a_phone_has_one_column_large_targets_and_taps(visit):
    tab = visit(size=(390, 844), has_touch=True, is_mobile=True)
    points = tab.read("state.data.ids.length")
    tab.touchscreen.tap(*tab.spot(-1, -1))
    expect(tab.locator("#plane")).to_have_attribute("data-points", str(points + 1))
    expect(tab.locator("#train")).to_be_in_viewport(ratio=1)
    tab.tap("#train")
    tab.until("state.trained")
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    controls = tab.locator(":is(header, #board, #setup, #progress) :is(button, a, input, select):visible")
    small = controls.evaluate_all(
        """(controls) => controls
            .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
            .map((control) => control.outerHTML.slice(0, 80))"""
    )
    assert small == []


@pytest.mark.parametrize(("size", "side"), [((1366, 768), 520), ((1920, 1080), 800)])
def test_plane_train_and_curve_share_one_screen(visit, size, side):
    tab = visit(size=size)
    for selector in ("#plane", "#train", "#curve"):
        expect(tab.locator(selector)).to_be_in_viewport(ratio=1)
    box = tab.locator("#plane").bounding_box()
    assert box["width"] == box["height"] >= side
    assert tab.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == list(size)


@pytest.mark.without_curve
@pytest.mark.usefixtures("still")
def test_language_and_theme_are_remembered(visit):
    tab = visit(locale="zh-CN", color_scheme="light")
    expect(tab.locator("#train")).to_have_text("训练")
    tab.train()
    expect(tab.locator("#notices")).to_contain_text("已收敛")
    expect(tab.locator("#tab-compare")).to_have_text("对比")
    tab.click("#theme")
    tab.press("English")
    expect(tab.locator("#train")).to_have_text("Train")
    again = visit(beside=tab)
    expect(again.locator("html")).to_have_attribute("lang", "en")
    expect(again.locator("html")).to_have_attribute("data-theme", "dark")
