// The data panel: a tile for each preset, and what the samples are.

import { loadPreset } from "../actions.js";
import { boot, t } from "../boot.js";
import { catalogue } from "../catalogue.js";
import { byId, fill, h, icon, refill, setText, svg } from "../dom.js";
import { formatCount } from "../format.js";
import { state, watch } from "../store.js";
import { attempt } from "../ui/toast.js";
import { fieldRow, numberBox } from "./controls.js";

const FIRST_TILES = 14;

/** @param {PresetEntry} preset */
function tile({ name, label, task }) {
  /** @type {number[][]} */
  const groups = boot.thumbnails[name];
  const few = groups.flat().length < 20 && task !== "patterns";
  const joined = task === "series";
  const dots = groups.map((places, index) =>
    svg("path", {
      d: places.map((value, at) => (at % 2 ? ` ${value}h0` : `${joined && at ? "L" : "M"}${value}`)).join(""),
      stroke: task === "clusters" || task === "patterns" ? "var(--ink)" : `var(--class-${index})`,
      "stroke-width": few ? 6 : task === "patterns" ? 5 : joined ? 1.2 : 2.4,
    }),
  );
  // A few dots all look alike, so those tiles carry their short name.
  const word = few && name.replace("example-", "").replace("bipolar-", "±").toUpperCase();
  const onclick = () => attempt(() => loadPreset({ name }));
  return h(
    "button",
    {
      class: "tile slate",
      title: label,
      "aria-label": label,
      "data-preset": name,
      "data-word": word && word.length <= 4 && word,
      onclick,
    },
    svg("svg", { viewBox: "0 0 40 40", "aria-hidden": true }, dots),
  );
}

/** How many points, how noisy, and which draw. @param {NonNullable<Data["preset"]>} preset */
function shaping(preset) {
  /** @param {Partial<NonNullable<Data["preset"]>>} change */
  const reshape = (change) => attempt(() => loadPreset({ ...preset, ...change }, { keepSettings: true }));
  const rows = /** @type {const} */ (["samples", "noise"]).map((name) => {
    const fallback = name === "samples" ? state.data.ids.length : null;
    const control = {
      id: `data-${name}`,
      field: catalogue.fields.data[name],
      value: preset[name],
      fallback,
      set: (/** @type {number} */ value) => reshape({ [name]: value ?? undefined }),
    };
    return fieldRow(control, [numberBox(control)]);
  });
  return [
    ...rows,
    h(
      "button",
      { class: "button small", "data-key": "redraw", onclick: () => reshape({ seed: (preset.seed ?? 0) + 1 }) },
      icon("dice"),
      t("Draw other points"),
    ),
  ];
}

export function mountPresets() {
  const tiles = catalogue.presets.map(tile);
  const more = h(
    "button",
    { class: "tile more", "aria-expanded": false, title: t("More data"), "aria-label": t("More data") },
    icon("down"),
  );
  fill(byId("presets"), tiles.slice(0, FIRST_TILES), more, tiles.slice(FIRST_TILES));
  const show = () => {
    const { data } = state;
    const entry = catalogue.presets.find(({ name }) => name === data.preset?.name);
    const open = more.ariaExpanded === "true";
    for (const [index, button] of tiles.entries()) {
      const chosen = button.dataset.preset === entry?.name;
      button.ariaPressed = String(chosen);
      button.hidden = index >= FIRST_TILES && !open && !chosen;
    }
    refill(byId("shaping"), open && entry?.adjustable && data.preset ? shaping(data.preset) : []);
  };
  more.onclick = () => {
    more.ariaExpanded = String(more.ariaExpanded !== "true");
    show();
  };
  /** @type {unknown} */
  let seen = null;
  watch(["data"], ({ data }) => {
    const name =
      data.name ?? catalogue.presets.find(({ name }) => name === data.preset?.name)?.label ?? t("Your points");
    setText(byId("data-summary"), `${name} · ${formatCount(data.ids.length)}`);
    if (data.preset !== seen) show();
    seen = data.preset;
  });
}
