// The views inside the network. Each is fetched when its tab is first shown.

import { t } from "../boot.js";
import { loadStyles } from "../dom.js";
import { tabs } from "../extend.js";

/** @param {() => Promise<{mount(panel: HTMLElement): unknown}>} load @returns {Tab["mount"]} */
const lazily = (load) => async (panel) => {
  const [view] = await Promise.all([load(), loadStyles("css/inside.css")]);
  panel.classList.add("inside");
  return view.mount(panel);
};

export function setup() {
  tabs.add({ id: "network", label: t("Network"), order: 10, mount: lazily(() => import("./network.js")) });
}
