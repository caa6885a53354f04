// The training run: the transport's commands go out on the socket, and the stream's messages come into the state.

import { readRefusal } from "./api.js";
import { t } from "./boot.js";
import { isMemory, unitsOf } from "./catalogue.js";
import { carriedExperiment, paceOf, slowedRate, slowsRate } from "./experiment.js";
import { History } from "./history.js";
import { toNet } from "./net.js";
import { connect } from "./socket.js";
import { state, update } from "./store.js";

const WARMING_AFTER = 700;
const FIRST_ADVICE_AFTER = 2500;
// A run that nobody has begun gives its place on the server back.
const RELEASE_AFTER = 120_000;
const [TOO_LARGE, BUSY] = [1009, 503];

/**
 * The run that the server holds for us. It is `stale` once the page has changed under it, `moving` once it has
 * advanced, and `gauging` if it was started only to learn the automatic rate.
 * @type {{id: number, data: Data, first: number, carried: boolean, stale: boolean, moving: boolean, gauging: boolean} | null}
 */
let live = null;
/** @type {ReturnType<typeof connect>} */
let socket;
/** @type {Unit | null} */
let pendingStep = null;
let [runs, timer, adviceDue, adviceWait, warm] = [0, 0, 0, 0, false];

/** @param {() => void} then @param {number} wait */
function later(then, wait) {
  clearTimeout(timer);
  timer = setTimeout(then, wait);
}

/** Forget the server's run. Its late messages no longer match. */
function release() {
  if (live) socket.send({ type: "stop" });
  live = null;
  clearTimeout(timer);
}

/** Start a run from where the page is. @param {{rate?: number, hurry?: boolean}} [options] */
function launch({ rate, hurry } = {}) {
  if (!state.data.inputs.length || !socket?.isOpen()) return;
  if (isMemory(state) && state.trained && (state.status === "running" || pendingStep)) update(untrained());
  const { data, trained, moment, history } = state;
  if (trained && history.snapshots.length) history.rewind(moment ?? history.snapshots.length - 1);
  const experiment = carriedExperiment();
  const gauging = slowsRate(state) && !rate;
  if (slowsRate(state)) experiment.training.learning_rate = rate;
  live = { id: ++runs, data, first: trained ? state.epoch : 0, carried: trained, stale: false, moving: false, gauging };
  socket.send({
    type: "start",
    id: live.id,
    experiment,
    ...(hurry ? { unit: "epoch", speed: null } : paceOf(state)),
    paused: gauging || state.status !== "running",
  });
  if (pendingStep && !gauging) {
    socket.send({ type: "step", unit: pendingStep });
    pendingStep = null;
  }
  clearTimeout(timer);
  if (!warm) later(() => update({ connection: "warming" }), WARMING_AFTER);
  update({ moment: null, history });
}

/** New weights have come. @param {number} epoch @param {ArrayLike<number>} weights @param {Partial<State>} patch @param {boolean} advanced */
function progress(epoch, weights, patch, advanced) {
  if (!live || !state.net) return;
  const net = { ...state.net, weights: Float64Array.from(weights) };
  if (advanced) state.history.remember({ epoch, net });
  live.moving ||= advanced;
  update({ net, epoch, history: state.history, trained: state.trained || advanced, ...patch });
  if (state.status !== "running" || !live?.moving) return;
  // Edits wait for the run before to move, so a drag can neither starve training nor flood the server.
  if (live.stale) launch();
  else if (performance.now() > adviceDue) {
    adviceWait *= 2;
    adviceDue = performance.now() + adviceWait;
    socket.send({ type: "advise" });
  }
}

/** @type {Record<string, (message: any, run: NonNullable<typeof live>) => void>} */
const RECEIVE = {
  started({ settings, model, weights, scaling, split, stable_rate }, run) {
    warm = true;
    clearTimeout(timer);
    if (run.gauging) return launch({ rate: slowedRate(settings.training.learning_rate) });
    const net = { ...toNet(model, scaling, run.data), weights: Float64Array.from(weights) };
    const history = run.carried ? state.history : new History();
    if (!history.snapshots.length) history.remember({ epoch: run.first, net });
    const shares = new Map(
      split?.map((/** @type {Share} */ share, /** @type {number} */ row) => [run.data.ids[row], share]),
    );
    // The starting weights of a carried run are not one of its settings.
    settings.network.start = undefined;
    update({
      connection: "ready",
      problem: null,
      net,
      history,
      settings,
      stableRate: stable_rate,
      shares: shares.size || state.shares.size ? shares : state.shares,
    });
  },
  epochs({ first, errors, validation_errors, test_errors, weights }, run) {
    state.history.record(first, { train: errors, validation: validation_errors, test: test_errors });
    const epoch = first + errors.length - 1;
    // Between epochs, updates carry newer weights than this message may.
    if (state.update && paceOf(state).unit !== "epoch")
      update({ history: state.history, epoch: Math.max(epoch, state.epoch) });
    // Updates that were on their way when the pace turned to epochs must not linger.
    else progress(epoch, weights, state.status === "running" ? { update: null } : {}, epoch > run.first);
  },
  update(message, run) {
    const sample = run.stale ? state.data.ids.indexOf(run.data.ids[message.sample]) : message.sample;
    progress(message.epoch, message.weights, { update: sample < 0 ? null : { ...message, sample } }, true);
  },
  paused({ epoch, weights }) {
    if (state.status === "running") return;
    progress(epoch, weights, {}, false);
    if (!state.trained) later(release, RELEASE_AFTER);
  },
  advice: ({ advice }, run) => run.stale || update({ advice }),
  done({ result }, run) {
    const net = toNet(result.model, result.scaling, run.data);
    const { history } = state;
    live = null;
    const again = run.stale && state.status === "running";
    update({ net, epoch: result.best_epoch ?? result.epochs, trained: true, history });
    if (again) return launch();
    const last = history.snapshots.at(-1);
    if (last?.epoch === state.epoch) last.net = net;
    else history.remember({ epoch: state.epoch, net });
    update(run.stale ? { status: "paused" } : { status: "done", result, advice: result.advice });
  },
  error({ detail, status }) {
    live = null;
    clearTimeout(timer);
    // A full server need not trouble someone who has asked for nothing yet.
    if (status === BUSY && state.status === "idle") return;
    halt({ problem: readRefusal(detail), connection: "ready", net: state.trained ? state.net : null });
  },
};

/** @param {Partial<State>} patch */
function halt(patch) {
  pendingStep = null;
  update({ status: state.status === "done" ? "done" : state.trained ? "paused" : "idle", ...patch });
}

export function openStream() {
  socket = connect("/ws/train", {
    open() {
      update({ connection: "ready" });
      if (state.status === "running" || pendingStep || !(state.trained || state.problem)) launch();
    },
    message(message) {
      if (!live || message.run !== live.id || (live.gauging && !["started", "error"].includes(message.type))) return;
      const { unit } = paceOf(state);
      RECEIVE[message.type]?.(message, live);
      // A default pace may slow down for the first epoch only.
      if (paceOf(state).unit !== unit) setPace(state.pace);
    },
    close({ code }) {
      [live, warm] = [null, false];
      clearTimeout(timer);
      if (code === TOO_LARGE)
        halt({
          problem: { message: t("These samples are more than the server accepts at once. Use fewer."), field: "data" },
        });
      else if (state.connection !== "offline") halt({ connection: "offline", interrupted: state.status === "running" });
    },
  });
}

export const reconnect = () => socket.retry();

/** Fetch the untrained network, so that there is something to show and Train has only to resume. @param {number} wait */
function prepare(wait) {
  live = null;
  // Sending a large table takes a moment, so that waits until the user has stopped changing things.
  later(launch, state.data.inputs.length * state.data.width > 20_000 ? 600 : wait);
}

/** The samples or the training settings changed: carry on from the current weights. */
export function carryOn() {
  if (!state.data.inputs.length || state.result?.stop === "diverged") return reset();
  if (isMemory(state)) return relearn();
  update({
    result: null,
    advice: [],
    problem: null,
    update: null,
    status: state.status === "done" ? "paused" : state.status,
  });
  if (state.status !== "running") {
    if (state.trained) release();
    else prepare(30);
  } else if (!live || (live.moving && !live.stale)) launch();
  else live.stale = true;
}

/** A memory that had learnt learns again at once. */
export const relearn = () => reset({ running: state.trained || state.status === "running", hurry: true });

/** @returns {Partial<State>} */
const untrained = () => ({ trained: false, epoch: 0, history: new History(), moment: null, update: null });

/** Back to the starting weights. With `hurry` the new run goes flat out, whatever the pace. @param {{running?: boolean, keepNet?: boolean, hurry?: boolean}} [options] */
export function reset({ running = false, keepNet = false, hurry = false } = {}) {
  if (state.status === "running" || !state.data.inputs.length) release();
  pendingStep = null;
  const possible = state.data.inputs.length > 0;
  update({
    status: running && possible ? "running" : "idle",
    ...untrained(),
    interrupted: false,
    net: keepNet && possible && socket?.isOpen() ? state.net : null,
    settings: keepNet ? state.settings : null,
    shares: new Map(),
    result: null,
    advice: [],
    problem: null,
    field: null,
    highlight: [],
  });
  restartAdvice();
  prepare(0);
  if (running) launch({ hurry });
}

function restartAdvice() {
  adviceWait = FIRST_ADVICE_AFTER;
  adviceDue = performance.now() + adviceWait;
}

/** A run that has nowhere left to go starts again; one that only ran out of epochs carries on. */
function rewindIfOver() {
  if (state.moment !== null || !state.result) return;
  if (isMemory(state) || !["epochs", "time", "cancelled"].includes(state.result.stop)) reset({ keepNet: true });
}

export function play() {
  if (!state.data.inputs.length || state.status === "running") return;
  rewindIfOver();
  restartAdvice();
  clearTimeout(timer);
  if (!warm) later(() => state.connection === "ready" && update({ connection: "warming" }), WARMING_AFTER);
  update({ status: "running", result: null, problem: null, interrupted: false, update: null });
  if (!live || live.stale) launch();
  else if (!live.gauging) {
    socket.send({ type: "speed", ...paceOf(state) });
    socket.send({ type: "resume" });
  }
}

export function pause() {
  if (state.status !== "running") return;
  update({ status: "paused" });
  if (live?.stale) release();
  else if (live) socket.send({ type: "pause" });
}

export const toggle = () => (state.status === "running" ? pause() : play());

/** Advance by one unit: the pace's, unless another is given. @param {Unit} [unit] */
export function step(unit) {
  if (!state.data.inputs.length) return;
  rewindIfOver();
  pendingStep = unit && unitsOf(state).includes(unit) ? unit : paceOf(state).unit;
  update({
    status: "paused",
    result: null,
    problem: null,
    interrupted: false,
    ...(pendingStep === "epoch" && { update: null }),
  });
  if (!live || live.stale) launch();
  else if (!live.gauging) {
    socket.send({ type: "step", unit: pendingStep });
    pendingStep = null;
  }
}

/** @param {Pace | null} pace */
export function setPace(pace) {
  update({ pace, ...(state.status === "running" && { update: null }) });
  if (live) socket.send({ type: "speed", ...paceOf(state) });
}

/** Put in other weights (flat, in scaled units). Training carries on from them. @param {ArrayLike<number>} weights */
export function setWeights(weights) {
  if (!state.net) return;
  const { history, epoch, moment } = state;
  const net = { ...state.net, weights: Float64Array.from(weights) };
  release();
  if (moment !== null) history.rewind(moment);
  history.remember({ epoch, net });
  update({
    net,
    history,
    moment: null,
    trained: true,
    result: null,
    advice: [],
    update: null,
    status: state.status === "running" ? "running" : "paused",
  });
  // A paused start brings the error of the new weights.
  if (state.status === "running") launch();
  else later(launch, 60);
}

/** Go back to a snapshot. What came later stays until training carries on from here. @param {number} index */
export function seek(index) {
  const snapshot = state.history.snapshots[index];
  if (!snapshot || !state.trained) return;
  release();
  const latest = index === state.history.snapshots.length - 1;
  update({
    ...snapshot,
    moment: latest ? null : index,
    update: null,
    status: latest && state.result ? "done" : "paused",
  });
}

/** Show a run that was kept. @param {Partial<State>} run */
export function restore(run) {
  reset();
  release();
  update({ ...run, trained: true, status: "paused" });
}
