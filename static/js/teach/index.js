// Share, Present and the keys. Lessons and links load only where there is one.

import { boot, t } from "../boot.js";
import { actions } from "../extend.js";
import { attempt } from "../ui/toast.js";
import { mountKeys } from "./keys.js";

export async function setup() {
  mountKeys();
  actions.add({
    id: "share",
    place: "header",
    order: 20,
    icon: "link",
    label: t("Share"),
    run: async () => (await import("./share.js")).share(),
  });
  actions.add({
    id: "present",
    place: "header",
    order: 30,
    icon: "present",
    label: t("Present"),
    run: async () => (await import("./present.js")).togglePresent(),
  });
  if (boot.lesson) return (await import("./lesson.js")).mounted;
  // A fresh visit gets a stored record of its own, so a link never replaces this tab's work.
  addEventListener("hashchange", () => location.hash && location.replace(`?link=${Date.now()}${location.hash}`));
  if (location.hash || boot.embed) await attempt(async () => (await import("./arrive.js")).arrive());
}
