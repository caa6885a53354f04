// What the server put in the page, and the translation function.

/** @type {{root: string, language: string, plotly: string, strings: Record<string, string>} & Settings} */
export const boot = JSON.parse(document.getElementById("boot")?.textContent ?? "{}");

/** A path of this server, which may sit under a proxy's sub-path. @param {string} path */
export const url = (path) => boot.root + path;

/** The URL of a file in static/. @param {string} name */
export const asset = (name) => new URL(`../${name}`, import.meta.url).href;

/**
 * Translate. `text` must be a plain string literal, so that the server can find it.
 * @param {string} text @param {Record<string, unknown>} [values]
 */
export function t(text, values = {}) {
  return (boot.strings[text] ?? text).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** The page comes with the words of its first modules only. Await this before importing any other. */
export async function loadStrings() {
  if (boot.language === "en") return;
  const response = await fetch(asset(`strings/${boot.language}.json`));
  Object.assign(boot.strings, await response.json());
}
