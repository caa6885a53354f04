// The last of the course's steps: how each rule turns deltas into changes of the weights.
// This only writes the rules of core/rules out. Each change shown is the one that the server made.

import { t } from "../boot.js";
import { upTo } from "../numbers.js";
import { numerals } from "./formula.js";

// A layer with up to this many weights has them all worked out. Of more, the chosen neuron's are.
const FEW = 6;

/**
 * One weight's numbers. `push` is the slope downhill, written out; `g` is its value.
 * @typedef {{w: number, push: string, g: number, memory: number[]}} Weight
 * @typedef {{rules: string[], note?: string, shared?: Line[], work(weight: Weight): [Line[], string]}} Writer
 */

/** Rules that remember earlier steps. Each starts from g. @param {Working} work @returns {Writer | undefined} */
function remembering({ trace, training, digits }) {
  const { plain, n } = numerals(digits);
  const rate = trace?.rate ?? 0;
  const [first = 1, second = 1] = trace?.memory ?? [];
  switch (training.rule) {
    case "momentum":
      return {
        rules: ["Δw = α Δw_{old} + η g"],
        work: ({ g, memory }) => [[], `${n(training.momentum)} × ${n(memory[0])} + ${n(rate)} × ${n(g)}`],
      };
    case "adaptive":
      return {
        rules: ["Δw = η g"],
        note: t(
          "η grows by 5% after a gain. If the error grows by over 4%, the step is taken back and η shrinks by 30%.",
        ),
        shared: [
          { name: "η", sum: `${n(rate)} × ${n(first)}`, value: plain(rate * first), aside: t("as adapted so far") },
        ],
        work: ({ g }) => [[], `${n(rate * first)} × ${n(g)}`],
      };
    case "rprop":
      return {
        rules: ["Δw = sgn(g) s"],
        note: t(
          "A weight's step s starts at η, and grows by 1.2 while g keeps its sign. When the sign turns, s is halved and the weight rests.",
        ),
        work({ g, memory: [size, direction] }) {
          const agreement = Math.sign(g) * direction;
          /** @type {[string | undefined, number]} */
          const [sum, value] =
            agreement > 0
              ? [`min(1.2 × ${n(size)}, 50)`, Math.min(1.2 * size, 50)]
              : agreement < 0
                ? [`max(0.5 × ${n(size)}, 1e−6)`, Math.max(0.5 * size, 1e-6)]
                : [undefined, size || rate];
          const line = { name: "s", sum, value: plain(value), aside: agreement < 0 ? t("the sign turned") : undefined };
          return [[line], `${agreement < 0 ? 0 : `sgn(${plain(g)})`} × ${n(value)}`];
        },
      };
    case "adam": {
      const [c1, c2] = [1 - 0.9 * first, 1 - 0.999 * second];
      const count = Math.round(Math.log(second) / Math.log(0.999)) + 1;
      return {
        rules: ["m ← 0.9 m + 0.1 g", "v ← 0.999 v + 0.001 g²", "Δw = η (m/c_{1}) / (√(v/c_{2}) + 1e−8)"],
        note: t("m and v start at zero. c₁ and c₂ make up for that in the first updates."),
        shared: [
          { name: "c_{1}", sum: `1 − 0.9^{${count}}`, value: plain(c1) },
          { name: "c_{2}", sum: `1 − 0.999^{${count}}`, value: plain(c2) },
        ],
        work({ g, memory }) {
          const [m, v] = [0.9 * memory[0] + 0.1 * g, 0.999 * memory[1] + 0.001 * g * g];
          return [
            [
              { name: "m", sum: `0.9 × ${n(memory[0])} + 0.1 × ${n(g)}`, value: plain(m) },
              { name: "v", sum: `0.999 × ${n(memory[1])} + 0.001 × ${n(g)}²`, value: plain(v) },
            ],
            `${n(rate)} × (${plain(m)}/${n(c1)}) / (√(${plain(v)}/${n(c2)}) + 1e−8)`,
          ];
        },
      };
    }
  }
}

/** Rules whose change is one product. @param {Working} work @param {string} push the slope in symbols @returns {Writer} */
function direct({ trace, training, biased, digits }, push) {
  const { plain, n } = numerals(digits);
  const rate = n(trace?.rate ?? 0);
  if (training.rule === "hebb") {
    const { decay } = training;
    return {
      rules: [`Δw = η ${push}${decay ? " − γ w" : ""}`],
      note: t("Hebb's rule never looks at the output, so it changes the weights whether it is right or wrong."),
      work: ({ push, w }) => [[], `${rate} × ${push}${decay ? ` − ${n(decay)} × ${n(w)}` : ""}`],
    };
  }
  if (training.rule === "normalised") {
    const x = [...(trace?.inputs ?? []), ...(biased ? [1] : [])];
    const length = Math.hypot(...x);
    return {
      rules: [`Δw = η ${push} / ‖x‖`],
      shared: [{ name: "‖x‖", sum: `√(${x.map((value) => `${n(value)}²`).join(" + ")})`, value: plain(length) }],
      work: ({ push }) => [[], `${rate} × ${push}${length ? ` / ${n(length)}` : ""}`],
    };
  }
  return { rules: [`Δw = η ${push}`], work: ({ push }) => [[], `${rate} × ${push}`] };
}

/** @param {Working} work @param {number} layer @returns {Step} */
function changeStep(work, layer) {
  const { net, trace, training, symbols, biased, picks, digits } = work;
  const { plain, n } = numerals(digits);
  const { inputs, neurons } = net.layers[layer];
  const { rule, l1, l2 } = training;
  const batch = trace?.batch ?? work.batch;
  const complete = !trace || trace.position === batch;
  const summed = rule === "lms";
  const product = `${rule === "hebb" ? symbols.atEnd("d", "j") : symbols.delta(layer, "j")} ${symbols.input(layer, "i")}`;
  /** @param {string} slope @param {string} count @param {string} pull1 @param {string} pull2 @param {boolean} decays */
  const downhill = (slope, count, pull1, pull2, decays) => {
    const pulls = decays ? [...(l1 ? [pull1] : []), ...(l2 ? [pull2] : [])] : [];
    const scaled = pulls.map((pull) => (summed && batch > 1 ? `${count} × ${pull}` : pull));
    return [batch > 1 && !summed ? `${slope} / ${count}` : slope, ...scaled].join(" − ");
  };
  const remembers = remembering(work);
  // g gets a line of its own wherever it is more than one product or sum.
  const viaG = !!(remembers || l1 || l2 || (batch > 1 && !summed));
  const slope = batch > 1 ? "S" : product;
  const writer = remembers ?? direct(work, viaG ? "g" : slope);
  const takenBack =
    rule === "adaptive" && complete && trace?.layers.every(({ changes }) => changes.flat().every((change) => !change));
  const count = inputs + Number(biased);
  const shown = !trace ? [] : neurons * count <= FEW ? upTo(neurons) : [picks[layer]];

  /** @param {Trace} trace @param {number} j @param {number} i @returns {Line[]} */
  function linesOf({ layers, targets, errors, position, ...trace }, j, i) {
    const { before, changes, deltas, sums, memory } = layers[layer];
    const [w, change, name, decays] = [before[j][i], changes[j][i], symbols.weight(layer, j, i), i < inputs];
    const x = (layer ? layers[layer - 1].outputs : trace.inputs)[i] ?? 1;
    const blame = rule === "hebb" ? targets[j] : net.model.kind === "bp" ? deltas[j] : errors[j];
    /** @type {Line[]} */
    const lines = [];
    let [push, g] = [`${n(blame)} × ${n(x)}`, blame * x];
    if (batch > 1) {
      const tally = `S(${name})`;
      if (!sums) return [{ name: `Δ${tally}`, sum: push, value: plain(g) }];
      const earlier = position === 1 || Math.abs(sums[j][i] - g) < 1e-14 * Math.abs(g) ? 0 : sums[j][i] - g;
      lines.push({ name: tally, sum: `${plain(earlier)} + ${push}`, value: plain(sums[j][i]) });
      if (!complete) return lines;
      [push, g] = [n(sums[j][i]), sums[j][i]];
    }
    if (viaG) {
      const sum = downhill(push, String(batch), `${n(l1)} × sgn(${plain(w)})`, `${n(l2)} × ${n(w)}`, decays);
      const pull = decays ? (l1 ?? 0) * Math.sign(w) + (l2 ?? 0) * w : 0;
      g = summed ? g - batch * pull : g / batch - pull;
      lines.push({ name: `g(${name})`, sum: sum === n(g) ? undefined : sum, value: plain(g) });
      push = n(g);
    }
    if (takenBack) return [...lines, { name: `Δ${name}`, value: "0", aside: t("taken back") }];
    const [between, sum] = writer.work({ w, push, g, memory: memory?.map((rows) => rows[j][i]) ?? [] });
    return [
      ...lines,
      ...between,
      { name: `Δ${name}`, sum, value: plain(change) },
      { name, becomes: true, sum: `${plain(w)} + ${n(change)}`, value: plain(w + change) },
    ];
  }

  const batchNote = summed
    ? t("S adds up over a batch of N = {count} samples, and the weights move after its last.", { count: batch })
    : t("S adds up over a batch of N = {count} samples. After its last, the weights move by the mean.", {
        count: batch,
      });
  const titles = [
    t("Change the weights of hidden layer {number}", { number: layer + 1 }),
    t("Change the output layer's weights"),
  ];
  const explained = layer === net.layers.length - 1;
  const notes = [
    batch > 1 && batchNote,
    biased && t("A bias is a weight whose input is always 1."),
    biased && (l1 || l2) && t("Biases do not decay."),
    writer.note,
  ];
  const groups = trace ? shown.flatMap((j) => upTo(count).map((i) => linesOf(trace, j, i))) : [];
  const shared = trace && complete && explained ? (writer.shared ?? []) : [];
  return {
    title: net.layers.length === 1 ? t("Change the weights") : titles[Number(explained)],
    rules: [
      ...(batch > 1 ? [`S ← S + ${product}`] : []),
      ...(viaG ? [`g = ${downhill(slope, "N", "λ_{1} sgn(w)", "λ_{2} w", true)}`] : []),
      ...writer.rules,
      "w ← w + Δw",
    ],
    note: explained ? notes.filter(Boolean).join(" ") : undefined,
    lines: [
      ...shared,
      ...groups.flatMap((lines) => lines.map((line, at) => ({ ...line, apart: !at && lines.length > 1 }))),
    ],
    most: shared.length + (groups[0]?.length ?? 1) * FEW,
    tail: groups.at(-1)?.length,
    pick: neurons > 1 && neurons * count > FEW ? layer : undefined,
    lit: (at, neuron) => at === layer && (!trace || shown.includes(neuron)),
  };
}

/** From the output layer back, as the course goes. @param {Working} work */
export const changeSteps = (work) => [...work.net.layers.keys()].reverse().map((layer) => changeStep(work, layer));
