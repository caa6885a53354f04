// Which step of a lesson is on show. A live class asks too, on pages that may have no lesson.

import { boot } from "../boot.js";

/** @type {LessonStep[]} */
export const steps = boot.lesson?.steps ?? [];
/** @type {number} */
export let current = boot.lesson?.current ?? 0;

/** @param {number} index */
export function setCurrent(index) {
  current = index;
}
