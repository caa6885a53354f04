import { h, icon } from "../dom.js";
import { attempt } from "./toast.js";

/** A menu beside `anchor`. A string among the items is a heading. @param {HTMLElement} anchor @param {(Choice | string)[]} items */
export function openMenu(anchor, items) {
  const rows = items.map((item) =>
    typeof item === "string"
      ? h("div", { class: "eyebrow", role: "presentation" }, item)
      : h(
          "button",
          { role: "menuitem", onclick: () => [menu.hidePopover(), attempt(item.run)] },
          item.icon && icon(item.icon),
          h("span", {}, item.label, item.hint && h("small", {}, item.hint)),
        ),
  );
  const buttons = rows.filter((row) => row instanceof HTMLButtonElement);
  const menu = h(
    "div",
    { class: "menu", role: "menu", popover: "auto", "aria-label": anchor.ariaLabel ?? anchor.textContent },
    rows,
  );
  menu.addEventListener("toggle", () => {
    const open = menu.matches(":popover-open");
    anchor.ariaExpanded = String(open);
    if (!open) menu.remove();
  });
  menu.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Tab") menu.hidePopover();
    if (!move) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(/** @type {any} */ (event.target)) + move) % buttons.length)?.focus();
  });
  (anchor.closest("dialog") ?? document.body).append(menu);
  menu.showPopover();
  const { left, bottom } = anchor.getBoundingClientRect();
  menu.style.left = `${Math.max(8, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
  menu.style.top = `${Math.max(8, Math.min(bottom + 6, innerHeight - menu.offsetHeight - 8))}px`;
  buttons[0]?.focus();
  return menu;
}
