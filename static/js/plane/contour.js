/**
 * Marching squares: the outline of where `values` is above `level`, on a square grid whose spot (column, row) is at
 * ((column − 1) × stepX, (row − 1) × stepY). The outermost spots count as outside, so every outline closes there, out of sight.
 * @param {Float64Array} values @param {number} size @param {number} stepX @param {number} stepY @param {number} [level]
 */
export function contour(values, size, stepX, stepY, level = 0) {
  const inside = new Uint8Array(size * size);
  for (let row = 1; row < size - 1; row++) {
    for (let at = row * size + 1; at < (row + 1) * size - 1; at++) inside[at] = values[at] > level ? 1 : 0;
  }
  // Edge 2n runs right from spot n, and edge 2n + 1 down. Each crossed edge leads to the next around its outline.
  /** @type {Map<number, number>} */
  const next = new Map();
  for (let at = 0; at < size * (size - 1) - 1; at++) {
    const sum = inside[at] + inside[at + 1] + inside[at + size + 1] + inside[at + size];
    if (sum === 0 || sum === 4) continue;
    const corners = [at, at + 1, at + size + 1, at + size];
    const edges = [2 * at, 2 * at + 3, 2 * (at + size), 2 * at + 1];
    for (let side = 0; side < 4; side++) {
      if (inside[corners[side]] || !inside[corners[(side + 1) % 4]]) continue;
      let exit = (side + 1) % 4;
      while (inside[corners[(exit + 1) % 4]]) exit = (exit + 1) % 4;
      next.set(edges[side], edges[exit]);
    }
  }
  const path = new Path2D();
  const onRim = (/** @type {number} */ at) => !inside[at] && values[at] > level;
  for (const start of next.keys()) {
    /** @type {number | undefined} */
    let edge = start;
    while (edge !== undefined && next.has(edge)) {
      const [from, down] = [edge >> 1, edge & 1];
      const to = from + (down ? size : 1);
      const share = onRim(from) ? 0 : onRim(to) ? 1 : (values[from] - level) / (values[from] - values[to]) || 0;
      const [x, y] = [
        ((from % size) - 1 + (down ? 0 : share)) * stepX,
        (Math.floor(from / size) - 1 + (down ? share : 0)) * stepY,
      ];
      if (edge === start) path.moveTo(x, y);
      else path.lineTo(x, y);
      /** @type {number | undefined} */
      const following = next.get(edge);
      next.delete(edge);
      edge = following;
    }
    path.closePath();
  }
  return path;
}
