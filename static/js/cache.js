// The state's values are replaced and never changed, so identity tells whether work must be done again.

/** Remember `compute` for each object it has seen. @template {object} K @template V @param {(key: K) => V} compute @returns {(key: K) => V} */
export function memo(compute) {
  const known = new WeakMap();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key);
  };
}

/** Makes a function that says whether its arguments differ from those of its last call. */
export function changeDetector() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...values) => {
    const same = last?.length === values.length && last.every((value, index) => value === values[index]);
    last = values;
    return !same;
  };
}
