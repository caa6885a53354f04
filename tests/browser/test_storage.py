import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.without_curve

KEPT = json.loads((Path(__file__).parent / "workspace-1.json").read_text())


def saved(tab):
    """Wait until this tab's record holds the points on its plane."""
    tab.run(
        "storage.js",
        """(async () => {
            for (let tries = 0; tries < 3000; tries++) {
                const work = m.ownRecord() && await m.readWork(m.ownRecord());
                if (work?.data.ids.length === state.data.ids.length && !!work.run === state.trained) return;
                await new Promise((done) => setTimeout(done, 10));
            }
            throw new Error("never saved");
        })()""",
    )


def reloaded(tab):
    saved(tab)
    tab.reload()
    return tab.ready()


def test_points_weights_and_curve_survive_a_reload(tab):
    tab.click_at(-1, -1)
    tab.train()
    everything = "[state.data, state.epoch, [...state.net.weights], [...state.history.errors()]]"
    before = tab.read(everything)
    assert reloaded(tab).read(everything) == before


def test_two_tabs_keep_their_own_work(tab, visit):
    tab.click_at(-1, -1)
    saved(tab)
    points = tab.read("state.data.inputs")
    other = visit(beside=tab)
    assert other.read("state.data.inputs") == points
    other.preset("xor")
    assert reloaded(other).read("state.data.ids.length") == 4
    tab.bring_to_front()
    assert reloaded(tab).read("state.data.inputs") == points
    tab.press("Earlier work")
    tab.get_by_role("menuitem", name="XOR").click()
    expect(tab.locator("#plane")).to_have_attribute("data-points", "4")


def test_blocked_storage_is_reported_and_the_page_still_works(visit):
    tab = visit(before="IDBFactory.prototype.open = () => { throw new DOMException('no', 'SecurityError') }")
    expect(tab.get_by_role("alert")).to_contain_text("blocks storage")
    assert tab.train()["stop"] == "converged"


def test_full_storage_is_reported(visit):
    tab = visit(
        before="IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    tab.click_at(0, 0)
    expect(tab.get_by_role("alert")).to_contain_text("storage is full")


def test_a_workspace_of_format_1_opens_and_carries_on(tab):
    tab.run("workspace.js", "m.loadWorkspace(value)", KEPT)
    expect(tab.locator("#plane")).to_have_attribute("data-epoch", "2")
    assert tab.run("workspace.js", "JSON.parse(JSON.stringify(m.currentWorkspace()))") == KEPT
    result = tab.train()
    assert result["errors"][0] == pytest.approx(KEPT["run"]["errors"]["train"][-1])


def test_a_damaged_or_newer_workspace_changes_nothing(tab):
    before = tab.read("state.data")
    attempt = "(() => { try { m.loadWorkspace(value) } catch (error) { return error.message } })()"
    assert "newer" in tab.run("workspace.js", attempt, KEPT | {"format": 2})
    damaged = [None, [], {"format": 1}, KEPT | {"network": {"kind": "?"}}, KEPT | {"bounds": {"x": [1, 1]}}]
    damaged += [
        KEPT | {"data": KEPT["data"] | change}
        for change in ({"inputs": [[0]]}, {"classes": []}, {"width": 3})
    ]
    for workspace in [*damaged, KEPT | {"run": KEPT["run"] | {"net": KEPT["run"]["net"] | {"weights": [1]}}}]:
        assert "damaged" in tab.run("workspace.js", attempt, workspace)
    assert tab.read("state.data") == before
