// A radial graph of one TF and its neighbours.

import { nameKinds } from "../core/data.js";
import { createShapeLink, createSvg } from "../core/dom.js";
import { capitalizeText } from "../core/format.js";
import { COLORS, TEXT_COLOR } from "./colors.js";
import {
  createDrawing,
  DASHED,
  drawCircle,
  drawLegend,
  drawLine,
  drawPath,
  drawRect,
  drawText,
  formatPoint,
  measureText,
  measureWidestText,
  truncateText,
} from "./shapes.js";

/** Draws a line that ends in an arrowhead if `sign` is positive, and in a bar if it is negative. */
export function drawSignedEdge([x1, y1], [x2, y2], sign, color, lineStyle) {
  const length = Math.hypot(x2 - x1, y2 - y1);
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  const offsetEnd = (back, sideways) =>
    formatPoint(x2 - dx * back - dy * sideways, y2 - dy * back + dx * sideways);
  return [
    drawPath(`M${formatPoint(x1, y1)}L${offsetEnd(sign > 0 ? 6 : 0, 0)}`, color, {
      "stroke-width": 1.4,
      ...lineStyle,
    }),
    sign > 0 &&
      createSvg("path", {
        d: `M${offsetEnd(0, 0)}L${offsetEnd(8, 3.5)}L${offsetEnd(8, -3.5)}z`,
        fill: color,
      }),
    sign < 0 && drawPath(`M${offsetEnd(0, 5)}L${offsetEnd(0, -5)}`, color, { "stroke-width": 2 }),
  ];
}

function drawNode(isTf, x, y) {
  return isTf
    ? drawRect(x - 4.5, y - 4.5, 9, 9, TEXT_COLOR)
    : drawCircle(x, y, 4, "#fff", { stroke: TEXT_COLOR, "stroke-width": 1.3 });
}

function getLegend(edges) {
  const getSignMarker = (sign) => (x, y) => drawSignedEdge([x, y], [x + 19, y], sign, TEXT_COLOR);
  const getConflictMarker = (x, y) => drawLine(x, y, x + 19, y, TEXT_COLOR, DASHED);
  const statuses = ["kept", "added"].filter((status) =>
    edges.some((edge) => edge.status === status),
  );
  return [
    ...statuses.map((status) => [capitalizeText(status), COLORS[status]]),
    ...(edges.some((edge) => edge.weight)
      ? [
          ["Positive slope", getSignMarker(1)],
          ["Negative slope", getSignMarker(-1)],
        ]
      : []),
    ...(edges.some((edge) => edge.sign_conflict)
      ? [["Opposes the prior's sign", getConflictMarker]]
      : []),
    ["TF", (x, y) => drawNode(true, x + 14, y)],
    ["Gene", (x, y) => drawNode(false, x + 14, y)],
  ];
}

/** `radialEdges` join `center` to `neighbors`; `chordEdges` join two of `neighbors`. */
export function drawNeighborhood({ width, center, neighbors, radialEdges, chordEdges }) {
  const labelWidth = Math.min(measureWidestText(neighbors), width * 0.18);
  const radius = Math.min(150, width / 2 - labelWidth - 12);
  const legendLayout = drawLegend(getLegend(radialEdges), 0, width);
  const [cx, cy] = [width / 2, legendLayout.bottom + labelWidth + 12 + radius];
  const getAngle = (name) =>
    (2 * Math.PI * (neighbors.indexOf(name) + 0.5)) / neighbors.length - Math.PI / 2;
  const getPoint = (name, distance) => [
    cx + distance * Math.cos(getAngle(name)),
    cy + distance * Math.sin(getAngle(name)),
  ];
  const centerLabel = truncateText(center, radius * 0.6);
  const centerRadius = Math.max(20, measureText(centerLabel) / 2 + 9);

  const drawChord = ({ source, target }) => {
    const [from, to] = [getPoint(source, radius), getPoint(target, radius)];
    const controlPoint = formatPoint((from[0] + to[0] + cx) / 3, (from[1] + to[1] + cy) / 3);
    return drawPath(`M${formatPoint(...from)}Q${controlPoint} ${formatPoint(...to)}`, "#c9ced6", {
      tooltip: `${source} → ${target}`,
    });
  };
  const drawRadialEdge = ({ source, target, weight, status, sign_conflict }) => {
    const ends =
      source === center
        ? [getPoint(target, centerRadius + 3), getPoint(target, radius - 8)]
        : [getPoint(source, radius - 8), getPoint(source, centerRadius + 22)];
    return createSvg(
      "g",
      { tooltip: `${source} → ${target}` },
      drawSignedEdge(
        ...ends,
        Math.sign(weight),
        COLORS[status] ?? COLORS.primary,
        sign_conflict && DASHED,
      ),
    );
  };
  const drawNeighbor = (name) => {
    const degrees = (getAngle(name) * 180) / Math.PI;
    const orientation = degrees > 90 ? { anchor: "end", angle: degrees - 180 } : { angle: degrees };
    return createShapeLink(
      name,
      drawNode(nameKinds.get(name) === "tf", ...getPoint(name, radius)),
      drawText(...getPoint(name, radius + 9), truncateText(name, labelWidth), orientation),
    );
  };
  return createDrawing(
    width,
    cy + radius + labelWidth + 14,
    legendLayout.shapes,
    chordEdges.map(drawChord),
    radialEdges.map(drawRadialEdge),
    drawCircle(cx, cy, centerRadius, TEXT_COLOR),
    drawText(cx, cy, centerLabel, { anchor: "middle", fill: "#fff", "font-weight": "bold" }),
    neighbors.map(drawNeighbor),
  );
}
