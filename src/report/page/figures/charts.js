// Line charts, scatter plots and histograms.

import { clampValue, getExtent, makeIndexRange } from "../core/arrays.js";
import { createShapeLink, createSvg } from "../core/dom.js";
import { formatCount, formatNumber, formatTick } from "../core/format.js";
import { drawPlot } from "./axes.js";
import { COLORS, TEXT_COLOR } from "./colors.js";
import {
  DASHED,
  drawCircle,
  drawLine,
  drawPath,
  drawRect,
  drawText,
  formatPoint,
  measureText,
  truncateText,
} from "./shapes.js";

const MAX_MARKER_COUNT = 40;

function getLineStyle({ isDashed }) {
  return {
    "stroke-width": isDashed ? 1.2 : 2,
    "stroke-linejoin": "round",
    ...(isDashed && DASHED),
  };
}

/** `series` holds {name, color, x, y, isDashed, hasMarkers}. An axis's range defaults to the data's. */
export function drawLineChart({ width, height, x, y, series }) {
  const addRange = (axis, key) => ({
    range: getExtent(series.flatMap((line) => line[key])),
    ...axis,
  });
  const legend = series
    .filter((line) => line.name)
    .map((line) => [
      line.name,
      (left, middle) => drawLine(left, middle, left + 19, middle, line.color, getLineStyle(line)),
    ]);
  return drawPlot({ width, height, x: addRange(x, "x"), y: addRange(y, "y"), legend }, (area) =>
    series.map((line) => {
      const indices = makeIndexRange(line.x.length).filter((index) =>
        Number.isFinite(line.x[index] + line.y[index]),
      );
      if (indices.length === 0) return null;
      const getPoint = (index) => [area.x(line.x[index]), area.y(line.y[index])];
      const drawMarker = (index) =>
        drawCircle(...getPoint(index), 3, line.color, {
          tooltip: `${x.title}: ${formatTick(line.x[index])}\n${y.title}: ${formatNumber(line.y[index])}`,
        });
      return [
        drawPath(
          `M${indices.map((index) => formatPoint(...getPoint(index))).join("L")}`,
          line.color,
          getLineStyle(line),
        ),
        line.hasMarkers && indices.length <= MAX_MARKER_COUNT && indices.map(drawMarker),
      ];
    }),
  );
}

/** Labels `labeledPoints` in order, skipping a label that would overlap a point or another label. */
function drawPointLabels(labeledPoints, points, { x, y, left, right, top }) {
  const obstacles = points.map((point) => ({
    left: x(point.x) - 2,
    right: x(point.x) + 2,
    y: y(point.y),
    clearance: 7,
  }));
  return labeledPoints.map((point) => {
    const text = truncateText(point.name, 110);
    const width = measureText(text);
    const labelY = Math.max(y(point.y), top - 3);
    const isFree = (start) =>
      start >= left &&
      start + width <= right + 8 &&
      !obstacles.some(
        (obstacle) =>
          Math.abs(obstacle.y - labelY) < obstacle.clearance &&
          start < obstacle.right + 2 &&
          start + width > obstacle.left - 2,
      );
    const labelX = [x(point.x) + 6, x(point.x) - 6 - width].find(isFree);
    if (labelX === undefined) return null;
    obstacles.push({ left: labelX, right: labelX + width, y: labelY, clearance: 13 });
    return createShapeLink(point.name, drawText(labelX, labelY, text));
  });
}

/** `points` holds {x, y, color, tooltip, name}; a point with a name is a link. */
export function drawScatterPlot({
  width,
  height,
  x,
  y,
  legend,
  points,
  labeledPoints = [],
  drawGuides,
}) {
  const isFinitePoint = (point) => Number.isFinite(point.x + point.y);
  const finitePoints = points.filter(isFinitePoint);
  const addRange = (axis, key) => ({
    range: getExtent(finitePoints.map((point) => point[key])),
    ...axis,
  });
  const radius = finitePoints.length > 200 ? 2.5 : 3.5;
  return drawPlot({ width, height, x: addRange(x, "x"), y: addRange(y, "y"), legend }, (area) => [
    drawGuides?.(area),
    finitePoints.map((point) => {
      const marker = drawCircle(area.x(point.x), area.y(point.y), radius, point.color, {
        "fill-opacity": 0.7,
        tooltip: point.tooltip,
      });
      return point.name ? createShapeLink(point.name, marker) : marker;
    }),
    drawPointLabels(labeledPoints.filter(isFinitePoint), finitePoints, area),
  ]);
}

/** `counts` are equal bins over [0, 1]. The area below `cutoff` is grey. */
export function drawHistogram({ width, counts, xTitle, yTitle, cutoff, isLog }) {
  const range = isLog ? [0.5, Math.max(10, ...counts)] : [0, Math.max(1, ...counts)];
  const y = { title: yTitle, range, isLog, isTight: isLog, isInteger: true };
  const hasCutoff = Number.isFinite(cutoff);
  const drawCutoffMarker = (left, middle) =>
    drawLine(left, middle, left + 19, middle, TEXT_COLOR, DASHED);
  const legend = hasCutoff ? [[`Cut-off ${formatNumber(cutoff)}`, drawCutoffMarker]] : [];
  return drawPlot({ width, x: { title: xTitle, range: [0, 1] }, y, legend }, (area) => [
    counts.map((count, index) => {
      if (count === 0) return null;
      const [from, to] = [index / counts.length, (index + 1) / counts.length];
      const [left, right] = [area.x(from) + 0.5, area.x(to) - 0.5];
      const boundary = hasCutoff ? clampValue(area.x(cutoff), left, right) : left;
      const drawSegment = (start, end, color) =>
        end > start &&
        drawRect(start, area.y(count), end - start, area.bottom - area.y(count), color);
      return createSvg(
        "g",
        { tooltip: `${formatTick(from)} to ${formatTick(to)}: ${formatCount(count)}` },
        drawSegment(left, boundary, COLORS.neutral),
        drawSegment(boundary, right, COLORS.primary),
      );
    }),
    hasCutoff &&
      drawLine(area.x(cutoff), area.top - 4, area.x(cutoff), area.bottom, TEXT_COLOR, DASHED),
  ]);
}
