// Views for what the plane cannot show alone: prototypes, binary patterns and signals. Each loads when first needed.

import { t } from "../boot.js";
import { loadStyles } from "../dom.js";
import { stages, tabs } from "../extend.js";
import { watch } from "../store.js";
import { hasPrototypes, isSignal, mismatch } from "./suit.js";

/** @param {() => Promise<{mount(panel: HTMLElement): unknown}>} load */
const lazily = (load) => async (/** @type {HTMLElement} */ panel) => {
  const [view] = await Promise.all([load(), loadStyles("css/kinds.css")]);
  view.mount(panel);
};

/** @param {string} kind */
const is = (kind) => (/** @type {State} */ state) => state.network.kind === kind;

export function setup() {
  stages.add({
    id: "unsuited",
    order: 10,
    when: (state) => !!mismatch(state),
    mount: lazily(() => import("./unsuited.js")),
  });
  stages.add({ id: "art", when: is("art1"), mount: lazily(() => import("./art.js")) });
  stages.add({ id: "memory", when: is("hopfield"), mount: lazily(() => import("./memory.js")) });
  stages.add({ id: "signal", when: isSignal, mount: lazily(() => import("./signal.js")) });
  tabs.add({
    id: "units",
    label: t("Prototypes"),
    order: 15,
    when: hasPrototypes,
    mount: lazily(() => import("./units.js")),
  });
  watch(["network"], (state) => hasPrototypes(state) && import("./territory.js"));
}
