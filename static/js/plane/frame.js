// What every canvas on the page starts from.

/** Clear a canvas, ready to be drawn on in CSS pixels. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function blank(canvas, width, height) {
  const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return Object.assign(context, { lineCap: "round", lineJoin: "round", globalAlpha: 1 });
}

/** Where `bounds` fall on a canvas. Axes alone need only the projection's names. @param {Bounds} bounds @param {number} width @param {number} height @param {Palette} colours @param {Projection | {names: string[]}} projection */
export function frameOf(bounds, width, height, colours, projection) {
  const { x, y } = bounds;
  return /** @type {Frame} */ ({
    bounds,
    width,
    height,
    colours,
    projection,
    ratio: devicePixelRatio,
    toPixel: (a, b) => [((a - x[0]) / (x[1] - x[0])) * width, ((y[1] - b) / (y[1] - y[0])) * height],
    fromPixel: (left, top) => [x[0] + (left / width) * (x[1] - x[0]), y[1] - (top / height) * (y[1] - y[0])],
  });
}
