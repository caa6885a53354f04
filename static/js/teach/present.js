// Present mode: the plane and the curve fill the screen, large enough for the back of a hall.

import { boot, t } from "../boot.js";
import { byId, h, icon, loadStyles } from "../dom.js";
import { redraw } from "../store.js";
import { openDialog } from "../ui/dialog.js";

// Type on the plane is 11 px at a zoom of 1, so this makes it a fortieth of the screen's height.
const ZOOM_PER_PIXEL = 1 / 440;

const NETWORK = "M7.5 7l9 4M7.5 17l9-4M5 3.5a2.5 2.5 0 1 0 .01 0M5 15.5a2.5 2.5 0 1 0 .01 0M19 9.5a2.5 2.5 0 1 0 .01 0";

const { classList } = document.body;
/** @type {HTMLElement | null} */
let bar = null;

function fit() {
  const zoom = Math.max(1, Math.min(innerHeight, innerWidth * 0.6) * ZOOM_PER_PIXEL);
  byId("playground").style.setProperty("--zoom", bar ? zoom.toFixed(2) : "");
  byId("inspector").style.setProperty("--zoom", bar ? Math.max(1, zoom * 0.75).toFixed(2) : "");
  redraw();
}

// Browsers keep Escape for themselves in full screen.
document.addEventListener("fullscreenchange", () => bar && !document.fullscreenElement && leave());
addEventListener("resize", () => bar && fit());

// Without full screen, as on an iPhone, the window is filled instead.
const fillScreen = () =>
  bar && !document.fullscreenElement && document.documentElement.requestFullscreen?.().catch(() => {});

async function enter() {
  /** @param {string} id @param {string} label @param {() => unknown} onclick @param {Node | string} content */
  const button = (id, label, onclick, content) =>
    h("button", { id, class: "icon-button", title: label, "aria-label": label, onclick }, content);
  bar = h(
    "div",
    { class: "present-bar" },
    button("present-inside", t("Inside the network"), toggleInside, icon(NETWORK)),
    button("present-keys", t("Keys"), showKeys, "?"),
    button("present-leave", t("Leave Present mode"), leave, icon("close")),
  );
  fillScreen();
  await loadStyles("css/teach.css");
  if (!bar) return;
  byId("results").append(bar);
  classList.add("screen", "present");
  fit();
}

function leave() {
  bar?.remove();
  bar = null;
  classList.remove("screen", "present", "looking-inside");
  if (document.fullscreenElement) document.exitFullscreen();
  fit();
}

export const togglePresent = () => (bar ? leave() : enter());

/** Carries on from the lesson before. A new page may only take the full screen after a click or a key. */
export function resumePresent() {
  for (const type of ["click", "keyup"]) addEventListener(type, fillScreen, { once: true });
  return enter();
}

export function toggleInside() {
  byId("present-inside").ariaPressed = String(classList.toggle("looking-inside"));
}

export async function showKeys() {
  await loadStyles("css/teach.css");
  /** @type {[string[], string, boolean?][]} */
  const keys = [
    [[t("Space bar")], t("Train, or pause")],
    [["→", "Page Down"], t("Step once")],
    [["←", "Page Up"], t("Step back")],
    [["R"], t("Reset to the same starting weights")],
    [["N", "P"], t("Next or previous step of the lesson"), !!boot.lesson],
    [["F", "Esc"], t("Present, or leave Present mode"), !boot.embed],
    [["I"], t("While presenting, look inside the network"), !boot.embed],
    [["Ctrl Z"], t("Undo")],
    [["?"], t("This list")],
  ];
  const rows = keys
    .filter(([, , offered = true]) => offered)
    .flatMap(([names, meaning]) => [
      h(
        "dt",
        {},
        names.map((name) => h("kbd", {}, name)),
      ),
      h("dd", {}, meaning),
    ]);
  const note = t("While presenting, a clicker steps with Page Down and Page Up, and its blank-screen button trains.");
  openDialog({ title: t("Keys"), body: [h("dl", { class: "keys" }, rows), h("p", { class: "hint" }, note)] });
}
