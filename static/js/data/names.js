const LONGEST_STEM = 60;

/** A name for a download that is safe on any system: "Ünï/penguins.csv" and "samples.csv" give "Ünï-penguins-samples.csv". @param {string | undefined} source @param {string} ending */
export function fileName(source, ending) {
  const words = String(source ?? "")
    .replace(/\.\w{1,5}$/, "")
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return `${[...(words?.join("-") ?? "chalknet")].slice(0, LONGEST_STEM).join("")}-${ending}`;
}
