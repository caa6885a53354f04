// A lesson's challenge. The server judges it; this sends the attempt and shows the verdict.

import { api } from "../api.js";
import { boot, t } from "../boot.js";
import { catalogue } from "../catalogue.js";
import { byId, setText } from "../dom.js";
import { carriedExperiment, currentExperiment } from "../experiment.js";
import { reset, setPace } from "../run.js";
import { listen, state } from "../store.js";
import { attempt, toast } from "../ui/toast.js";
import { markPassed } from "./progress.js";
import { stage } from "./staging.js";

/** @typedef {{passed: boolean, met: boolean[], strayed: string[]}} Verdict */

/** What a student types: −0.25, 0,25, -1/4, or full-width digits. @param {string} text */
export function readNumber(text) {
  const plain = text.normalize("NFKC").replace(/[。,]/, ".").replace(/[−–—]/g, "-");
  const [top, bottom = 1, ...more] = plain.split(/[/⁄]/).map((part) => (part.trim() ? Number(part) : Number.NaN));
  return Number.isFinite(top / bottom) && !more.length ? top / bottom : null;
}

/** @param {string} name */
const titleOf = (name) =>
  name === "data" ? t("Data") : (catalogue.fields.network[name] ?? catalogue.fields.training[name])?.title || name;

/** @param {LessonStep} step @param {() => void} changed */
export function mountChallenge(step, changed) {
  /** @type {HTMLFormElement} */
  const form = byId("goals");
  const goals = [...form.querySelectorAll("li")];
  const boxes = goals.map((goal) => goal.querySelector("input"));
  const asks = boxes.some(Boolean);
  const path = `/lessons/${encodeURIComponent(boot.lesson.name)}`;
  let [passed, tickets] = [false, 0];

  /** @param {Verdict | null} verdict */
  function tell(verdict) {
    tickets++;
    const judged = verdict && !verdict.strayed.length;
    const outcome = verdict && (verdict.passed ? "passed" : judged ? "failed" : "strayed");
    for (const [index, goal] of goals.entries()) {
      goal.className = judged ? (verdict.met[index] ? "met" : "unmet") : "";
      setText(goal.children[2], judged ? (verdict.met[index] ? t("Met") : t("Not met")) : "");
    }
    for (const line of byId("verdict").children) line.hidden = line.dataset.verdict !== outcome;
    if (!verdict) return;
    const names = verdict.strayed.map(titleOf).join(", ");
    setText(
      byId("verdict").lastElementChild,
      t("This challenge does not let you change: {names}. Start over to put it back.", { names }),
    );
    passed ||= verdict.passed;
    byId("solution").hidden = passed;
    if (verdict.passed) markPassed(boot.lesson.name);
    changed();
    form.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  async function judge() {
    const ticket = ++tickets;
    const experiment = step.by_hand ? carriedExperiment() : currentExperiment();
    experiment.training = currentExperiment().training;
    const verdict = await api(`${path}/check`, {
      experiment,
      answers: boxes.map((box) => box && readNumber(box.value)),
    });
    if (ticket === tickets) tell(verdict);
  }

  /** The server trains from the start, so the page does too: what is judged is what is shown. */
  function check() {
    if (!state.data.ids.length) return toast(t("Place some points first."));
    if (!step.by_hand && !asks && !(state.result && !state.result.settings.training.first_epoch)) {
      setPace({ unit: "epoch", speed: null });
      return reset({ running: true });
    }
    return judge();
  }

  async function showSolution() {
    const { experiment, answers } = await api(`${path}/solution`);
    if (form.hidden || !(await stage(step, experiment, { undoable: true }))) return;
    for (const [index, box] of boxes.entries()) if (box) box.value = String(Number(answers[index].toPrecision(4)));
  }

  function clear() {
    passed = false;
    form.reset();
    tell(null);
    changed();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(check);
  };
  form.oninput = () => tell(null);
  byId("solution").onclick = () => attempt(showSolution);
  byId("again").onclick = () => {
    clear();
    attempt(() => stage(step, step.experiment, { blank: step.blank, undoable: true }));
  };
  listen(["data", "network", "training"], () => tell(null));
  listen(["net"], () => step.by_hand && state.trained && form.querySelector(".met, .unmet") && tell(null));
  listen(["result"], ({ result }) => {
    if (result && !form.hidden && !asks && !result.settings.training.first_epoch) attempt(judge);
  });
  return {
    asks,
    passed: () => passed,
    /** @param {boolean} shown */
    show(shown) {
      form.hidden = !shown;
      clear();
    },
  };
}
