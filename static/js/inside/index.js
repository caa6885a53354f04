// The views inside the network. Each is fetched when its tab is first shown.

import { t } from "../boot.js";
import { kindOf } from "../catalogue.js";
import { loadStyles } from "../dom.js";
import { tabs } from "../extend.js";
import { state } from "../store.js";

/** @param {() => Promise<{mount(panel: HTMLElement): unknown}>} load @returns {Tab["mount"]} */
const lazily = (load) => async (panel) => {
  const [view] = await Promise.all([load(), loadStyles("css/inside.css")]);
  panel.classList.add("inside");
  return view.mount(panel);
};

const supervised = () => kindOf(state).supervised;

export function setup() {
  tabs.add({ id: "network", label: t("Network"), order: 10, mount: lazily(() => import("./network.js")) });
  tabs.add({
    id: "arithmetic",
    label: t("Arithmetic"),
    order: 20,
    when: supervised,
    mount: lazily(() => import("./arithmetic.js")),
  });
  tabs.add({
    id: "surface",
    label: t("Surface"),
    order: 30,
    when: ({ network }) => !["art1", "hopfield"].includes(network.kind),
    mount: lazily(() => import("./surface.js")),
  });
  tabs.add({
    id: "space",
    get label() {
      return state.data.width === 3 ? t("3D") : t("Hidden");
    },
    order: 40,
    when: ({ data, network }) =>
      !["series", "patterns"].includes(data.task) &&
      !network.delays?.some(Boolean) &&
      !network.feedback?.length &&
      (data.width === 3 || (network.kind === "bp" && network.hidden?.length !== 0)),
    mount: lazily(() => import("./space.js")),
  });
  tabs.add({ id: "test", label: t("Test"), order: 50, when: supervised, mount: lazily(() => import("./test.js")) });
}
