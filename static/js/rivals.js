// Runs to compare with the one on the page. Each rival trains on a socket of its own.

import { api, readRefusal } from "./api.js";
import { t } from "./boot.js";
import { catalogue, kindOf, pick, ruleOf } from "./catalogue.js";
import {
  currentExperiment,
  describe,
  OF_THE_DATA,
  OF_THE_SERIES,
  paceOf,
  slowedRate,
  slowsRate,
} from "./experiment.js";
import { formatNumber } from "./format.js";
import { History } from "./history.js";
import { toNet } from "./net.js";
import { scoreIn } from "./plane/score.js";
import { newId } from "./samples.js";
import { connect } from "./socket.js";
import { listen, state, update } from "./store.js";
import { toast } from "./ui/toast.js";

// The first two colours are nearly always the classes'.
const COLOURS = [3, 5, 8, 7, 9, 2, 6, 4];
const EPOCHS = 300;
const SECONDS = 3;
const FACTORS = [0.01, 0.1, 1, 10, 100];

/** @type {Map<number, () => void>} */
const stops = new Map();
/** The pins of the last race or sweep, which the next one replaces. @type {number[]} */
let heat = [];

/** @param {number} id */
export function unpin(id) {
  stops.get(id)?.();
  update({ pins: state.pins.filter((pin) => pin.id !== id) });
}

export function clearPins() {
  for (const { id } of state.pins) unpin(id);
}

// Runs on other data are no comparison.
listen(["origin"], clearPins);

/** @param {Omit<Pin, "id" | "colour">} run */
function add(run) {
  if (state.pins.length >= COLOURS.length) unpin(state.pins[0].id);
  const colour = COLOURS.find((free) => state.pins.every((pin) => pin.colour !== free)) ?? COLOURS[0];
  const id = newId();
  update({ pins: [...state.pins, { ...run, id, colour }] });
  return id;
}

export function pinRun() {
  const { net, epoch, history: whole, settings, result, network, training, moment } = state;
  const history = new History();
  const upToNow = moment === null ? whole.length : epoch - whole.first + 1;
  history.record(whole.first, { train: whole.errors()?.subarray(0, upToNow) });
  history.snapshots = whole.snapshots.slice(0, moment === null ? undefined : moment + 1);
  const rate = settings?.training.learning_rate;
  const [kind, rule] = [kindOf(state), ruleOf(state)];
  const parts = [
    `${kind.label} ${settings?.network.hidden?.join("-") ?? ""}`.trim(),
    rule !== kind.rules[0] && rule.label,
    rate && `η ${formatNumber(rate)}`,
  ];
  const ended = moment === null ? result : null;
  add({
    name: parts.filter(Boolean).join(", "),
    net,
    epoch,
    history,
    stop: ended?.stop ?? "cancelled",
    score: scoreIn(ended),
    setup: { network, training },
  });
}

/** Train a rival, and keep its pin up to date. @param {string} name @param {Experiment & Setup} experiment @param {Setup} setup */
function launch(name, experiment, setup) {
  const { data } = state;
  const history = new History();
  const id = add({ name, net: null, epoch: 0, history, stop: null, score: null, setup });
  const paced = paceOf({ ...state, pace: null }).speed !== null;
  const epochs = state.training.epochs ?? (paced ? EPOCHS : experiment.training.epochs);
  /** @param {Partial<Pin> & Snapshot} change */
  const show = (change) => {
    history.remember(change);
    update({ pins: state.pins.map((pin) => (pin.id === id ? { ...pin, ...change } : pin)) });
  };
  const end = () => {
    socket.end();
    stops.delete(id);
  };
  /** @param {string} why */
  const fail = (why) => {
    unpin(id);
    toast(`${name}: ${why}`, { tone: "error" });
  };
  /** @type {Net} */
  let net;
  const socket = connect("/ws/train", {
    open: () =>
      socket.send({
        type: "start",
        experiment: { ...experiment, training: { ...experiment.training, epochs } },
        speed: paced ? Math.max(1, epochs / SECONDS) : null,
      }),
    close: () => fail(t("The server cannot be reached. Your work is safe.")),
    message({ type, model, scaling, first, errors, weights, result, detail }) {
      if (type === "started") net = toNet(model, scaling, data);
      else if (type === "error") fail(readRefusal(detail).message);
      else if (type === "epochs") {
        history.record(first, { train: errors });
        show({ epoch: first + errors.length - 1, net: { ...net, weights: Float64Array.from(weights) } });
      } else if (type === "done") {
        end();
        show({
          stop: result.stop,
          epoch: result.best_epoch,
          net: toNet(result.model, result.scaling, data),
          score: scoreIn(result),
        });
      }
    },
  });
  stops.set(id, end);
  return id;
}

/** Train rivals, each a name, an experiment and its settings, in place of the last ones. @param {Parameters<typeof launch>[]} entrants */
export function hold(entrants) {
  for (const id of heat) unpin(id);
  heat = entrants.map((entrant) => launch(...entrant));
}

/** Every supervised network on these samples, each with the settings that it would have on the page. */
export async function race() {
  const { origin, data, network, training, setups } = state;
  // A perceptron only tells classes apart.
  const kinds = catalogue.kinds.filter((kind) => kind.supervised && (data.labels || kind.name !== "perceptron"));
  const entrants = kinds.map(async ({ name, label }) => {
    const own = name === network.kind ? { network, training } : setups[name];
    const setup = {
      network: { ...own?.network, ...pick(network, OF_THE_SERIES), kind: name },
      training: { ...own?.training, ...pick(training, OF_THE_DATA) },
    };
    const experiment = describe({ ...state, ...setup });
    if (slowsRate({ ...state, ...setup })) {
      const { settings } = await api("/api/train", { ...experiment, training: { ...experiment.training, epochs: 0 } });
      experiment.training.learning_rate = slowedRate(settings.training.learning_rate);
    }
    return /** @type {Parameters<typeof launch>} */ ([label, experiment, setup]);
  });
  const ready = await Promise.all(entrants);
  if (state.origin === origin) hold(ready);
}

/** This run at rates from a hundredth to a hundred times its own. */
export function sweep() {
  const { settings, network, training, net } = state;
  const experiment = currentExperiment();
  // A given rate would otherwise turn a linear network's scaling off.
  const scale = kindOf(state).supervised ? { scale: experiment.network.scale ?? !!net?.scaling } : {};
  // A competing unit cannot move further than all the way to the sample.
  const rates = FACTORS.map((factor) => Number((settings?.training.learning_rate * factor).toPrecision(2))).filter(
    (rate) => kindOf(state).supervised || rate <= 1,
  );
  hold(
    rates.map((learning_rate) => [
      `η ${formatNumber(learning_rate)}`,
      {
        ...experiment,
        network: { ...experiment.network, ...scale },
        training: { ...experiment.training, learning_rate },
      },
      { network: { ...network, ...scale }, training: { ...training, learning_rate } },
    ]),
  );
}
