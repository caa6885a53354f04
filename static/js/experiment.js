// From the page's state to an experiment that the server takes.

import { applicable, kindOf, pick, ruleOf } from "./catalogue.js";
import { toModel } from "./net.js";
import { toApiData } from "./samples.js";
import { state } from "./store.js";

// These belong to the data more than to the network, so they follow a change of kind or rule.
export const OF_THE_SERIES = ["delays", "past_inputs", "feedback", "past_targets"];
export const OF_THE_DATA = ["seed", "validation", "test", "patience"];

const FEW_SAMPLES = 300;
const MANY_SAMPLES = 2000;
// The automatic rate would reach the bottom of the bowl in one epoch, and leave no curve to see.
const WATCHING_SHARE = 1 / 20;

/** The chosen settings that apply, over the page's defaults for watching. @param {Work} work @returns {Experiment & Setup} */
export function describe(work) {
  const names = applicable(work);
  const network = pick(work.network, names.network);
  const { supervised } = kindOf(work);
  if (work.watching && supervised) {
    if (work.data.plain) network.scale ??= false;
    if (network.kind === "perceptron" && !network.start && ruleOf(work).name !== "hebb") network.init ??= "small";
  }
  return { data: toApiData(work.data, supervised), network, training: pick(work.training, names.training) };
}

/** Whether the rate is to be a share of the automatic one, which only the server knows. @param {Work} work */
export const slowsRate = (work) =>
  work.watching &&
  work.data.plain &&
  work.data.inputs.length <= MANY_SAMPLES &&
  ruleOf(work).name === "lms" &&
  work.training.learning_rate == null;

/** @param {number} automatic */
export const slowedRate = (automatic) => Number((automatic * WATCHING_SHARE).toPrecision(2));

/** The experiment on the page from its starting weights: REST gives the same numbers for it. */
export function currentExperiment() {
  const experiment = describe(state);
  if (slowsRate(state) && state.settings) {
    experiment.training.learning_rate = state.settings.training.learning_rate;
    experiment.network.scale ??= !!state.net?.scaling;
  }
  return experiment;
}

/** The experiment that carries on from the weights now, or `currentExperiment` if they have not moved. */
export function carriedExperiment() {
  const experiment = currentExperiment();
  const { net, epoch, data, shares } = state;
  if (!net || !state.trained) return experiment;
  const { network, training } = experiment;
  network.start = toModel(net).layers.map(({ weights, biases }) => ({ weights, biases }));
  network.init = undefined;
  if (applicable(state).network.includes("scale")) network.scale = net.scaling ?? false;
  training.first_epoch = epoch;
  if (training.epochs) training.epochs -= epoch % training.epochs;
  if (shares.size) experiment.data.split = data.ids.map((id) => shares.get(id) ?? null);
  return experiment;
}

export const currentModel = () => state.net && toModel(state.net);

/** The chosen pace, or one that the eye can follow. @param {Work} work @returns {Pace} */
export function paceOf(work) {
  const { traceable } = ruleOf(work);
  const { pace, data, network } = work;
  if (pace && (traceable || pace.unit === "epoch")) return pace;
  if (data.inputs.length > MANY_SAMPLES) return { unit: "epoch", speed: null };
  if (!kindOf(work).supervised) return { unit: "epoch", speed: data.task === "patterns" ? 2 : 15 };
  if (network.kind !== "perceptron") return { unit: "epoch", speed: 60 };
  return traceable && data.plain && data.inputs.length <= FEW_SAMPLES
    ? { unit: "correction", speed: data.inputs.length <= 10 ? 2 : data.inputs.length <= 50 ? 4 : 8 }
    : { unit: "epoch", speed: 15 };
}
