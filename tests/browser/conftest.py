"""Fixtures for driving the page in a real Chrome or Chromium."""

import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

# The shell is the same engine without a toolbar, which costs as much to open as the page does.
BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PATIENCE = 30_000
# A curve with no width is not drawn, so Plotly, which takes longer to load than most tests to run, is not.
WITHOUT_CURVE = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("#curve { width: 0 !important }");
    document.adoptedStyleSheets = [sheet];
}"""

expect.set_options(timeout=PATIENCE)


def unavailable(reason):
    """Skip, except in CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


# Playwright runs an event loop while it is open, which would get in the way of later tests' own.
@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        unavailable("Browser tests need Chrome or Chromium on PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--enable-unsafe-swiftshader"])
        yield browser
        browser.close()


class Tab:
    """A page, with short ways to read and steer the playground. Anything else goes to Playwright's page."""

    def __init__(self, page, origin):
        self.page, self.faults, self.allowed = page, [], []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        page.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        page.on("request", lambda request: self._check(request.url, origin))
        page.on("websocket", lambda socket: self._check(socket.url, origin))

    def __getattr__(self, name):
        return getattr(self.page, name)

    def _check(self, url, origin):
        if not url.startswith(("data:", "blob:")) and urlsplit(url).netloc != urlsplit(origin).netloc:
            self.faults.append(f"outside request: {url}")

    def allow(self, *fragments):
        """Console errors that hold one of these are expected, such as "422" for a refused request."""
        self.allowed += fragments

    def ready(self):
        self.page.wait_for_selector("body[data-ready=features]", state="attached")
        return self

    def run(self, module, expression, value=None):
        """Evaluate `expression`, which sees the exports of static/js/`module` as `m`, `state` and `value`."""
        return self.page.evaluate(
            f"""async (value) => {{
                const base = document.querySelector("script[type=module]").src.replace(/\\/js\\/.*/, "/js/");
                const m = await import(base + "{module}");
                const {{ state }} = await import(base + "store.js");
                return {expression};
            }}""",
            value,
        )

    def read(self, expression):
        """For example `read("state.epoch")`."""
        return self.run("store.js", expression)

    def until(self, condition):
        """Wait for a condition on `state` or the document. The page's policy forbids `wait_for_function`."""
        met = self.read(
            f"""new Promise((resolve) => {{
                const deadline = performance.now() + {PATIENCE};
                const look = () => ({condition}) ? resolve(true)
                    : performance.now() > deadline ? resolve(false) : setTimeout(look, 10);
                look();
            }})"""
        )
        assert met, f"never true: {condition}; {self.read('[state.status, state.problem]')} {self.faults}"

    def drawn(self):
        """Wait until the views have caught up with the state. A boundary may still be gliding there."""
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def at_rest(self):
        """Wait until the plane has stopped moving."""
        before, after = None, self.picture()
        while before != after:
            before, after = after, self.picture()

    def load(self, experiment, **options):
        self.run("actions.js", "m.loadExperiment(...value)", [experiment, options])
        self.until("state.net || state.problem || !state.data.ids.length")
        self.drawn()

    def preset(self, name, **shape):
        self.run("actions.js", "m.loadPreset(value)", {"name": name, **shape})
        self.until("state.net || state.problem")
        self.drawn()

    def settings(self, network=None, training=None):
        self.run("actions.js", "m.setSettings(value)", {"network": network or {}, "training": training or {}})
        self.drawn()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def train(self):
        """Train flat out to the end, and return the result."""
        self.run("run.js", "[m.setPace({unit: 'epoch', speed: null}), m.play()]")
        self.until("state.status === 'done' || state.problem")
        self.drawn()
        assert self.read("state.problem") is None
        return self.read("state.result")

    def spot(self, x, y):
        """Where a place on the plane is in the window."""
        self.drawn()
        left, top = self.run("plane/view.js", "m.plane.frame.toPixel(...value)", [x, y])
        box = self.page.locator("#plane").bounding_box()
        return box["x"] + left, box["y"] + top

    def click_at(self, x, y):
        self.page.mouse.click(*self.spot(x, y))

    def picture(self):
        """The plane's pixels, to compare."""
        self.drawn()
        return self.page.evaluate("document.getElementById('plane').toDataURL()")

    def serious_findings(self):
        """What axe-core finds serious or critical."""
        if not AXE.exists():
            unavailable("Accessibility tests need axe-core: run `npm ci`.")
        self.page.evaluate(AXE.read_text())
        return [
            (finding["id"], [node["target"] for node in finding["nodes"]])
            for finding in self.page.evaluate("axe.run()")["violations"]
            if finding["impact"] in ("serious", "critical")
        ]


@pytest.fixture
def visit(browser, server, request):
    """`visit(path, ...)` opens a Tab in a fresh profile, or in that of the tab it is `beside`.

    Other keywords go to Playwright's `new_context`. A console error or an outside request fails the test.
    """
    tabs = []

    def open_tab(path="/", *, base=server, beside=None, size=(1366, 768), before=None, wait=True, **options):
        viewport = {"width": size[0], "height": size[1]}
        context = beside.context if beside else browser.new_context(viewport=viewport, **options)
        tab = Tab(context.new_page(), base)
        tabs.append(tab)
        if request.node.get_closest_marker("without_curve"):
            tab.add_init_script(WITHOUT_CURVE)
        if before:
            tab.add_init_script(before)
        tab.goto(base + path)
        return tab.ready() if wait else tab

    yield open_tab
    faults = [fault for tab in tabs for fault in tab.faults if not any(part in fault for part in tab.allowed)]
    for tab in tabs:
        tab.context.close()
    assert not faults


@pytest.fixture
def tab(visit):
    """The playground on a first visit, with its untrained network showing."""
    tab = visit()
    tab.until("state.net")
    return tab
