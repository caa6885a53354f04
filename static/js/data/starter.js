// The network that an imported table starts with, so that one press of Train gives a good fit.

import { api } from "../api.js";
import { fromExperiment } from "../samples.js";

// With more samples than this, a fifth can be spared for a test, and a hidden layer has enough to learn from.
const FEW = 100;
const TEST_SHARE = 0.2;
const MOST_DELAYS = 12;
const MOST_PATTERNS = 50;
const STRAIGHT = 0.95;

/** Whether a network with no hidden layer is enough. The server tries it. @param {Experiment} experiment */
async function suffices(experiment) {
  const linear = experiment.network.kind === "linear";
  const training = linear ? { rule: "least_squares" } : {};
  const result = await api("/api/train", { ...experiment, training }).catch(() => null);
  return linear ? result?.metrics.train.r2 >= STRAIGHT : result?.stop === "converged";
}

/** @param {Imported} imported @returns {Promise<{experiment: Experiment, task: Task}>} */
export async function starter({ data: given = {}, task: asked, file, columns }) {
  /** @type {number[][]} */
  const inputs = given.inputs;
  const [count, width] = [inputs.length, inputs[0].length];
  // The course's small matrices are clicked points by another road: they keep its x₁ and x₂, and are not scaled.
  const typed = file.variables && width <= 3 && columns.every(({ role }) => role === "number" || role === "target");
  const data = typed ? { ...given, columns: undefined, target_columns: undefined } : given;
  const training = count > FEW && !data.split ? { test: TEST_SHARE } : {};

  if (asked === "clustering") {
    const patterns =
      count <= MOST_PATTERNS &&
      width > 8 &&
      !columns.some(({ role }) => role === "category") &&
      inputs.every((row) => row.every((cell) => cell === 0 || cell === 1));
    const network = { kind: patterns ? "art1" : "competitive" };
    return { experiment: { data, network }, task: patterns ? "patterns" : "clusters" };
  }
  if (asked === "series") {
    const length = Math.max(1, Math.min(MOST_DELAYS, Math.floor(count / 5), Math.floor(4e6 / (count * width))));
    const network = { kind: "linear", delays: Array.from({ length }, (_, lag) => lag + 1), scale: true };
    return { experiment: { data, network, training }, task: "series" };
  }

  // The page tells classes by up to three binary codes; it shows any more as numbers.
  const sample = { data: count > FEW ? { ...data, inputs: inputs.slice(0, FEW) } : data, network: { kind: "bp" } };
  const seen = fromExperiment(sample, asked === "classification" ? "classes" : "numbers");
  const scale = seen.plain && count <= FEW ? undefined : true;
  const simplest = { kind: asked === "classification" ? "perceptron" : "linear", scale };
  const simple = count <= FEW && (await suffices({ data, network: { ...simplest, scale: !!scale } }));
  const network = simple ? simplest : { kind: "bp", scale };
  return { experiment: { data, network, training }, task: seen.labels ? "classes" : "numbers" };
}
