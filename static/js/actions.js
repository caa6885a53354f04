// Every change to the user's work, with Undo.

import { api } from "./api.js";
import { catalogue, isMemory, pick, ruleOf } from "./catalogue.js";
import { OF_THE_DATA, OF_THE_SERIES } from "./experiment.js";
import { fitBounds, holdsAll, projectionOf, tellingAxes } from "./plane/projection.js";
import { carryOn, play, relearn, reset } from "./run.js";
import { areSmall, fromExperiment, newId, usedClasses, withChange, withoutSamples, withSamples } from "./samples.js";
import { state, update } from "./store.js";

const WORK = ["data", "network", "training", "setups", "watching", "axes", "bounds", "pace"];
const MOST_STEPS = 100;
const MOST_CELLS = 2e7;

/** Work that Undo and Redo can bring back. Steps with the same `origin` are edits of the same data. @typedef {{work: Work, origin: number}} Step */

/** @type {Step[]} */
let past = [];
/** @type {Step[]} */
let future = [];

/** @type {{recorded: boolean, running: boolean} | null} */
let gesture = null;
let loads = 0;

/** @returns {Work} */
export const currentWork = () => ({ pace: null, ...pick(state, WORK) });

const announce = () => update({ undoable: past.length > 0, redoable: future.length > 0 });

function record() {
  if (gesture?.recorded) return;
  if (gesture) gesture.recorded = true;
  const most = Math.min(MOST_STEPS, Math.max(10, MOST_CELLS / (state.data.inputs.length * state.data.width)));
  [past, future] = [[...past.slice(1 - most), { work: currentWork(), origin: state.origin }], []];
  announce();
}

/** Edits until `endGesture` are one step of Undo, and keep a run going even if it converges on the way. */
export function beginGesture() {
  gesture = { recorded: false, running: state.status === "running" };
}

export function endGesture() {
  gesture = null;
}

/** @param {Data} data */
const shapeOf = (data) => JSON.stringify([data.width, usedClasses(data), data.targets?.[0]?.length ?? 1]);

/** @param {Data} data */
function showEdited(data) {
  const reshaped = shapeOf(data) !== shapeOf(state.data);
  update({ data });
  if (data.task !== "patterns" && !holdsAll(state.bounds, data, projectionOf(data, state.axes))) {
    if (data.plain && !(areSmall(data.inputs) && areSmall(data.targets))) update({ data: { ...data, plain: false } });
    setAxes();
  }
  if (reshaped) {
    update({ network: withoutStart(state.network) });
    reset({ running: state.status === "running" });
  } else carryOn();
  if (gesture?.running) play();
}

/** Given weights and frozen scales fit one shape of network only. @param {NetworkSettings} network */
const withoutStart = (network) => ({
  ...network,
  start: undefined,
  scale: typeof network.scale === "object" ? true : network.scale,
});

/**
 * Change the samples and carry on. An edit that is not `undoable`, such as someone else's, survives Undo and Redo.
 * @param {(data: Data) => Data} edit @param {{undoable?: boolean}} [options]
 */
export function editData(edit, { undoable = true } = {}) {
  if (undoable) record();
  else {
    for (const step of [...past, ...future])
      if (step.origin === state.origin) step.work = { ...step.work, data: edit(step.work.data) };
  }
  showEdited(edit(state.data));
}

/** Returns the new samples' ids. @param {Sample[]} samples @param {{undoable?: boolean}} [options] */
export function addSamples(samples, options) {
  const named = samples.map((sample) => ({ ...sample, id: newId() }));
  editData((data) => withSamples(data, named), options);
  return named.map((sample) => sample.id);
}

/** @param {Iterable<number>} ids @param {{undoable?: boolean}} [options] */
export function removeSamples(ids, options) {
  const gone = new Set(ids);
  if (gone.size) editData((data) => withoutSamples(data, gone), options);
}

/** @param {number} id @param {Partial<Sample>} change */
export const changeSample = (id, change) => editData((data) => withChange(data, id, change));

/** Remove every sample. Data with more inputs than the plane can place gives way to an empty plane. */
export function clearSamples() {
  const { data } = state;
  if (data.width > 2 && data.task !== "patterns") {
    loadExperiment({ data: { inputs: [], labels: [], classes: ["A", "B"] }, network: { kind: "perceptron" } });
  } else if (data.ids.length)
    editData((old) => ({ ...withoutSamples(old, new Set(old.ids)), preset: undefined, name: undefined }));
}

/** Replace everything. @param {Work} work @param {{undoable?: boolean}} [options] */
export function loadWork(work, { undoable = true } = {}) {
  if (undoable) record();
  show({ work, origin: newId() });
}

/** @param {Step} step */
function show({ work, origin }) {
  loads++;
  update({ pace: null, ...pick(work, WORK), origin, probe: null, tool: { ...state.tool, label: null } });
  reset();
}

/**
 * Show an experiment whose samples are written out. With `watching: false`, what it leaves open takes the
 * server's defaults, so the page gives the same numbers as REST.
 * @param {Experiment} experiment
 * @param {{task?: Task, name?: string, preset?: Data["preset"], watching?: boolean, pace?: Pace | null, undoable?: boolean}} [options]
 */
export function loadExperiment(experiment, { task, name, preset, watching = true, pace = null, undoable = true } = {}) {
  const data = { ...fromExperiment(experiment, task), name, preset };
  const { network, training = {} } = experiment;
  const axes = tellingAxes(data);
  const bounds = fitBounds(data, projectionOf(data, axes));
  loadWork(
    { data, network, training: { ...training, first_epoch: undefined }, setups: {}, watching, axes, bounds, pace },
    { undoable },
  );
}

/** @param {NonNullable<Data["preset"]>} preset @returns {Promise<Experiment>} */
export const fetchPreset = ({ name, ...shape }) =>
  api(`/api/presets/${encodeURIComponent(name)}?${new URLSearchParams(pick(shape, ["samples", "noise", "seed"]))}`);

/** A preset with its own settings, or with `keepSettings` only its samples. @param {NonNullable<Data["preset"]>} preset */
export async function loadPreset(preset, { keepSettings = false, undoable = true } = {}) {
  const ticket = ++loads;
  const experiment = await fetchPreset(preset);
  if (ticket !== loads) return;
  const { task } = catalogue.presets.find(({ name }) => name === preset.name) ?? {};
  const { setups, pace } = state;
  loadExperiment(
    { ...experiment, ...(keepSettings && pick(state, ["network", "training"])) },
    { task, preset, undoable },
  );
  if (keepSettings) update({ setups, pace });
}

/**
 * Lay settings over the current ones; null puts one back to its default. A change to the network, the seed or
 * the shares starts again, and any other carries on.
 * @param {{network?: Settings, training?: Settings}} change
 */
export function setSettings({ network: networkChange = {}, training: trainingChange = {} }) {
  let { network, training, setups, pace } = state;
  const kind = networkChange.kind ?? network.kind;
  if (kind !== network.kind) {
    setups = { ...setups, [network.kind]: { network, training } };
    network = { ...(setups[kind]?.network ?? { kind }), ...pick(network, OF_THE_SERIES) };
    training = { ...setups[kind]?.training, ...pick(training, OF_THE_DATA) };
    pace = null;
  }
  if ("rule" in trainingChange && ruleOf({ network, training }) !== ruleOf({ network, training: trainingChange })) {
    training = pick(training, [...OF_THE_DATA, "goal"]);
  }
  const differs = (/** @type {Settings} */ change, /** @type {Settings} */ old) =>
    Object.keys(change).filter((name) => JSON.stringify(change[name] ?? null) !== JSON.stringify(old[name] ?? null));
  const [rebuilt, retrained] = [differs(networkChange, state.network), differs(trainingChange, state.training)];
  if (
    retrained.includes("seed") ||
    rebuilt.some((name) => ["hidden", "units", "features", "delays", "feedback", "init", "bias"].includes(name))
  ) {
    network = withoutStart(network);
  }
  // The rate on show is for scaled data. Naming one would otherwise turn a linear network's scaling off.
  if (trainingChange.learning_rate && kind === state.network.kind && state.net?.scaling)
    network = { ...network, scale: network.scale ?? true };
  if (networkChange.hidden && Array.isArray(network.activation)) {
    const { activation } = network;
    network = {
      ...network,
      activation: networkChange.hidden.map(
        (/** @type {number} */ _, /** @type {number} */ layer) => activation[layer] ?? activation.at(-1),
      ),
    };
  }
  update({
    network: { ...network, ...networkChange, kind },
    training: { ...training, ...trainingChange },
    setups,
    pace,
  });
  if (isMemory(state) && !rebuilt.includes("kind")) relearn();
  else if (rebuilt.length || retrained.some((name) => ["seed", "validation", "test"].includes(name))) {
    reset({ running: state.status === "running", keepNet: !rebuilt.length });
  } else carryOn();
}

export const newSeed = () => setSettings({ training: { seed: (state.training.seed ?? 0) + 1 } });

/** Show other axes, or the same ones fitted afresh. @param {Axes} [axes] */
export const setAxes = (axes = state.axes) =>
  update({ axes, bounds: fitBounds(state.data, projectionOf(state.data, axes)), probe: null });

/** @param {Step[]} from @param {Step[]} to */
function travel(from, to) {
  const step = from.pop();
  if (!step) return;
  to.push({ work: currentWork(), origin: state.origin });
  if (step.origin === state.origin) showEdited(step.work.data);
  else show(step);
  announce();
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
