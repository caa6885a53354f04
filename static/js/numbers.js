/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => b.reduce((sum, value, i) => sum + a[i] * value, 0);

/** The whole numbers from 0 up to, and not including, `length`. @param {number} length */
export const upTo = (length) => Array.from({ length }, (_, index) => index);
