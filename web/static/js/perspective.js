// A flat four-sided thing, such as a table or a board, as a camera at any slant shows it.

export const UNIT = [[0, 0], [1, 0], [1, 1], [0, 1]];

const through = ([a, b, c, d, e, f, g, h, i]) => ([x, y]) => {
  const depth = g * x + h * y + i;
  return [(a * x + b * y + c) / depth, (d * x + e * y + f) / depth];
};

/** `inPicture` takes a point from the unit square to the corners, and `flat` takes it back. */
export function perspective([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const under = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - (x3 - x2) * sy) / under;
  const h = ((x1 - x2) * sy - sx * (y1 - y2)) / under;
  const [a, b, c] = [x1 - x0 + g * x1, x3 - x0 + h * x3, x0];
  const [d, e, f] = [y1 - y0 + g * y1, y3 - y0 + h * y3, y0];
  return {
    inPicture: through([a, b, c, d, e, f, g, h, 1]),
    flat: through([
      ...[e - f * h, c * h - b, b * f - c * e],
      ...[f * g - d, a - c * g, c * d - a * f],
      ...[d * h - e * g, b * g - a * h, a * e - b * d],
    ]),
  };
}

/** The points, slid over the table by the way from one point of the picture to another. */
export function slid(table, points, from, to) {
  const [[ax, ay], [bx, by]] = [from, to].map(table.flat);
  return points.map(table.flat).map(([x, y]) => table.inPicture([x + bx - ax, y + by - ay]));
}

/** Whether four corners go round with no dent, so that they have a perspective. */
export function isConvex(points) {
  const turns = points.map(([ax, ay], n) => {
    const [[bx, by], [cx, cy]] = [1, 2].map((step) => points[(n + step) % points.length]);
    return Math.sign((bx - ax) * (cy - ay) - (by - ay) * (cx - ax));
  });
  return points.length === 4 && turns.every((turn) => turn && turn === turns[0]);
}
