// The whole workspace as plain JSON, for browser storage and for files.

import { currentWork, loadWork } from "./actions.js";
import { t } from "./boot.js";
import { catalogue } from "./catalogue.js";
import { ACTIVATIONS } from "./forward.js";
import { History } from "./history.js";
import { restore } from "./run.js";
import { state } from "./store.js";

/** @returns {SavedRun | null} */
function savedRun() {
  const { net, epoch, history, settings, shares, trained } = state;
  if (!net || !trained) return null;
  const list = (/** @type {Share} */ share) => {
    const errors = history.errors(share);
    return errors ? Array.from(errors) : undefined;
  };
  const errors = { train: list("train"), validation: list("validation"), test: list("test") };
  return {
    net: { ...net, weights: Array.from(net.weights) },
    epoch,
    first: history.first,
    errors,
    settings,
    shares: [...shares],
  };
}

/** @returns {Workspace} */
export const currentWorkspace = () => ({ format: 1, ...currentWork(), run: savedRun() });

/** @param {unknown} row @param {number} length */
const isRow = (row, length) => Array.isArray(row) && row.length === length && row.every(Number.isFinite);

/** @param {Workspace} workspace */
function isWhole({ data, network, training, setups, axes, bounds, run }) {
  const { inputs, ids, labels, targets, split, owners, classes, codes, width, columns } = data;
  const names = new Set(classes);
  const sizes = run?.net.layers.map(({ inputs, neurons }) => (inputs + 1) * neurons);
  return (
    Number.isInteger(width) &&
    width > 0 &&
    width <= catalogue.limits.max_cells &&
    isRow(ids, inputs.length) &&
    inputs.every((row) => isRow(row, width)) &&
    [labels, targets, split, owners].every((list) => !list || (Array.isArray(list) && list.length === inputs.length)) &&
    (!targets || targets.every((row) => isRow(row, targets[0].length))) &&
    (!labels || (Array.isArray(classes) && labels.every((label) => names.has(label)))) &&
    (!codes || (codes.length === names.size && codes.every((row) => isRow(row, codes[0].length)))) &&
    (!columns || columns.reduce((sum, column) => sum + (column.categories?.length ?? 1), 0) === width) &&
    catalogue.kinds.some((kind) => kind.name === network.kind) &&
    [training, setups].every((settings) => settings instanceof Object) &&
    (axes === "principal" || (isRow(axes, 2) && axes.every((axis) => axis >= 0 && axis < Math.max(2, width)))) &&
    [bounds.x, bounds.y].every((range) => isRow(range, 2) && range[0] < range[1]) &&
    (!run ||
      (run.net.model.inputs === width &&
        run.net.layers.every(({ activation }) =>
          [...Object.keys(ACTIVATIONS), "softmax", "compete"].includes(activation),
        ) &&
        Number.isInteger(run.epoch) &&
        Number.isInteger(run.first) &&
        Array.isArray(run.errors.train) &&
        run.shares.every(Array.isArray) &&
        isRow(run.net.weights, sizes?.reduce((sum, size) => sum + size) ?? 0)))
  );
}

/** Show a workspace. One that is damaged throws an Error fit to show, and changes nothing. @param {any} workspace @param {{undoable?: boolean}} [options] */
export function loadWorkspace(workspace, options) {
  if (workspace?.format > 1) throw new Error(t("This workspace comes from a newer Chalknet. Upgrade to open it."));
  let whole = false;
  try {
    whole = workspace.format === 1 && isWhole(workspace);
  } catch {
    // A missing part is damage like any other.
  }
  if (!whole) throw new Error(t("This workspace is damaged, so it was not opened."));
  loadWork(workspace, options);
  const { run } = /** @type {Workspace} */ (workspace);
  if (!run) return;
  const net = { ...run.net, weights: Float64Array.from(run.net.weights) };
  const history = new History();
  // JSON writes the gaps in a curve as null.
  history.record(
    run.first,
    Object.fromEntries(
      Object.entries(run.errors).map(([share, errors]) => [share, errors?.map((error) => error ?? Number.NaN)]),
    ),
  );
  history.remember({ epoch: run.epoch, net });
  restore({ net, history, epoch: run.epoch, settings: run.settings, shares: new Map(run.shares) });
}
