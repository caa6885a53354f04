// What the views share: their toolbar, and a canvas.

import { t } from "../boot.js";
import { byId, fill, h, icon } from "../dom.js";

const CORNERS = "M14 4.5h5.5V10M10 19.5H4.5V14M19.5 4.5L14 10M4.5 19.5L10 14";

function enlarge() {
  const on = byId("results").classList.toggle("enlarged");
  for (const button of document.querySelectorAll(".enlarge")) button.setAttribute("aria-pressed", String(on));
}

/** A row of controls that ends in the button that makes the view taller. @param {(Node | false)[]} controls */
export const toolbar = (...controls) =>
  h(
    "div",
    { class: "inside-bar" },
    h("div", {}, controls),
    iconButton(CORNERS, t("Enlarge this view"), enlarge, {
      class: "icon-button enlarge",
      "aria-pressed": byId("results").classList.contains("enlarged"),
    }),
  );

/** @param {string} name @param {string} label @param {() => unknown} onclick @param {Settings} [more] */
export const iconButton = (name, label, onclick, more = {}) =>
  h("button", { class: "icon-button", title: label, "aria-label": label, onclick, ...more }, icon(name));

/** A list to choose from. `offer` rebuilds it only when the choices differ. @param {string} label @param {(value: string) => void} choose */
export function picker(label, choose) {
  const element = h("select", { "aria-label": label, title: label, onchange: () => choose(element.value) });
  let shown = "";
  /** @param {[string | number, string][]} choices @param {string | number} value */
  const offer = (choices, value) => {
    if (shown !== String(choices))
      fill(
        element,
        choices.map(([value, text]) => h("option", { value }, text)),
      );
    shown = String(choices);
    if (element.value !== String(value)) element.value = String(value);
  };
  return { element, offer };
}

/** Clear a canvas, ready to be drawn on in CSS pixels. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function blank(canvas, width, height) {
  const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return Object.assign(context, { lineCap: "round", lineJoin: "round", globalAlpha: 1 });
}

/** Which way an arrow key points, with y downwards. @type {Record<string, [number, number] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Keep a key from the page's own shortcuts. @param {Event} event */
export function consume(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @param {number} length */
export const upTo = (length) => Array.from({ length }, (_, index) => index);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The network, if it is the one for the samples now showing. @param {State} state */
export const netOf = ({ net, data }) => (net?.model.inputs === data.width ? net : null);

/**
 * A note that takes a view's place while it has nothing to show. Returns a function that says whether it is up.
 * The network is briefly missing after each change of settings, and the view then stays as it was.
 * @param {HTMLElement} panel
 */
export function placeholder(panel) {
  const note = panel.appendChild(h("p", { class: "empty", hidden: true }));
  return (/** @type {State} */ state, reason = "") => {
    const waiting = state.problem || state.connection === "offline";
    note.textContent = !state.data.ids.length
      ? t("Add some samples, and the network appears here.")
      : !netOf(state) && waiting
        ? t("There is no network to show yet.")
        : reason;
    note.hidden = !note.textContent;
    return !note.hidden || !netOf(state);
  };
}

/** A frame that the plane's axes can be drawn in. @param {Bounds} bounds @param {number} width @param {number} height @param {Palette} colours @param {string[]} names */
export function frameOf(bounds, width, height, colours, names) {
  const { x, y } = bounds;
  return /** @type {Frame} */ ({
    bounds,
    width,
    height,
    colours,
    ratio: devicePixelRatio,
    projection: { names },
    toPixel: (a, b) => [((a - x[0]) / (x[1] - x[0])) * width, ((y[1] - b) / (y[1] - y[0])) * height],
    fromPixel: (left, top) => [x[0] + (left / width) * (x[1] - x[0]), y[1] - (top / height) * (y[1] - y[0])],
  });
}

/** @param {State} state */
export const trainingCount = ({ data, shares }) =>
  data.ids.length - [...shares.values()].filter((share) => share !== "train").length;
