// A dot plot of TFs by conditions.

import { createShapeLink } from "../core/dom.js";
import { GRID_COLOR, getShade, MUTED_COLOR, TEXT_COLOR } from "./colors.js";
import { drawColorBar } from "./heatmap.js";
import {
  createDrawing,
  drawCircle,
  drawColumnNames,
  drawLegend,
  drawLine,
  drawText,
  measureWidestText,
  truncateText,
} from "./shapes.js";

const MIN_STEP = 18;
const MAX_STEP = 26;
const MIN_RADIUS = 3;
const MAX_RADIUS = 8;
/** Dots stop growing at this -log10 p. */
const MAX_DOT_SCORE = 6;

/** The area of a dot grows linearly with -log10 of `pValue`. */
function getRadius(pValue) {
  const fraction = Math.min(-Math.log10(pValue) / MAX_DOT_SCORE, 1) || 0;
  return Math.sqrt(MIN_RADIUS ** 2 + fraction * (MAX_RADIUS ** 2 - MIN_RADIUS ** 2));
}

function getOutline(isSignificant) {
  return isSignificant
    ? { stroke: TEXT_COLOR, "stroke-width": 1.2 }
    : { stroke: MUTED_COLOR, "stroke-width": 0.3 };
}

function getSizeLegend() {
  const getMarker = (pValue, isSignificant) => (x, y) =>
    drawCircle(x + 12, y, getRadius(pValue), "#fff", getOutline(isSignificant));
  return [
    ["Adjusted p:"],
    ["1", getMarker(1)],
    ["0.01", getMarker(0.01)],
    [`≤ 1e-${MAX_DOT_SCORE}`, getMarker(10 ** -MAX_DOT_SCORE)],
    ["Significant", getMarker(0.01, true)],
  ];
}

/**
 * `dots` holds {tf, condition, value, pValue, isSignificant, tooltip}, and `scale` colours `value`.
 * The TFs are columns if they fit in `width`, else rows.
 */
export function drawDotPlot({ width, tfs, conditions, dots, scale }) {
  const getMargin = (names) => Math.min(measureWidestText(names), width * 0.3) + 10;
  const hasTfColumns = getMargin(conditions) + tfs.length * MIN_STEP <= width;
  const [rows, columns] = hasTfColumns ? [conditions, tfs] : [tfs, conditions];
  const left = getMargin(rows);
  const columnStep = Math.min((width - left) / columns.length, MAX_STEP);
  const rowStep = hasTfColumns ? MAX_STEP : MIN_STEP;
  const right = left + columns.length * columnStep;
  const drawingWidth = Math.min(width, Math.max(right, 600));
  const legend =
    drawingWidth >= 600
      ? drawLegend(getSizeLegend(), 220, drawingWidth, 16)
      : drawLegend(getSizeLegend(), 0, drawingWidth, 38);
  const top = legend.bottom + 6;
  const getX = (column) => left + (column + 0.5) * columnStep;
  const getY = (row) => top + (row + 0.5) * rowStep;
  const columnNames = drawColumnNames(columns, getX, columnStep, top + rows.length * rowStep);

  const drawRowLabel = (name, row) => {
    const label = drawText(left - 8, getY(row), truncateText(name, left - 10), { anchor: "end" });
    return [
      drawLine(left, getY(row), right, getY(row), GRID_COLOR),
      hasTfColumns ? label : createShapeLink(name, label),
    ];
  };
  const drawDot = ({ tf, condition, value, pValue, isSignificant, tooltip }) => {
    const [row, column] = hasTfColumns ? [condition, tf] : [tf, condition];
    const style = { tooltip, ...getOutline(isSignificant) };
    return drawCircle(
      getX(columns.indexOf(column)),
      getY(rows.indexOf(row)),
      getRadius(pValue),
      getShade(scale, value),
      style,
    );
  };
  return createDrawing(
    drawingWidth,
    columnNames.bottom + 4,
    drawColorBar(scale, 0),
    legend.shapes,
    rows.map(drawRowLabel),
    dots.map(drawDot),
    columnNames.shapes.map((label, column) =>
      hasTfColumns ? createShapeLink(columns[column], label) : label,
    ),
  );
}
