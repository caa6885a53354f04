import { t } from "../boot.js";
import { actions } from "../extend.js";
import { led } from "./kept.js";

export function offerClass() {
  actions.add({
    id: "class",
    place: "header",
    order: 10,
    icon: "people",
    label: t("Start a class"),
    run: async () => (await import("./start.js")).start(),
  });
}

export async function setup() {
  offerClass();
  if (led()) await (await import("./start.js")).resume();
}
