// Scales, ticks and plot frames.

import { clampValue, makeIndexRange } from "../core/arrays.js";
import { createShapeLink } from "../core/dom.js";
import { formatTick } from "../core/format.js";
import { COLORS, GRID_COLOR, MUTED_COLOR } from "./colors.js";
import {
  createDrawing,
  drawLegend,
  drawLine,
  drawText,
  measureText,
  measureWidestText,
  truncateText,
} from "./shapes.js";

const COMPACT_FORMAT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const PIXELS_PER_TICK = 60;
const BOTTOM_AXIS_HEIGHT = 42;

/** Returns about `tickCount` multiples of 1, 2 or 5 times a power of ten that cover `range`. */
function computeTicks(range, tickCount, isInteger) {
  let [min, max] = range;
  if (!(max - min > 1e-9 * Math.abs(max))) [min, max] = min === 0 ? [0, 1] : [min - 1, max + 1];
  const exactStep = (max - min) / tickCount;
  const power = 10 ** Math.floor(Math.log10(exactStep));
  const factor = [1, 2, 5, 10].find((candidate) => candidate * power >= exactStep * 0.8);
  const step = Math.max(isInteger ? 1 : 0, power * factor);
  const firstMultiple = Math.floor(min / step + 1e-6);
  const lastMultiple = Math.ceil(max / step - 1e-6);
  return makeIndexRange(lastMultiple - firstMultiple + 1).map(
    (index) => (firstMultiple + index) * step,
  );
}

/**
 * Creates an axis that is `length` pixels long. It extends to the outermost ticks unless `isTight`.
 * A logarithmic axis is for counts, and has no tick below 1. `createScale(from, to)` maps values
 * to pixels.
 */
export function createAxis({ range, isLog, isInteger, isTight, format }, length) {
  const transform = isLog ? Math.log10 : (value) => value;
  const tickCount = clampValue(Math.floor(length / PIXELS_PER_TICK), 2, 6);
  const steps = computeTicks(
    range.map(transform),
    isLog ? 2 * tickCount : tickCount,
    isInteger || isLog,
  );
  const [min, max] =
    isTight && range[1] > range[0] ? range.map(transform) : [steps[0], steps.at(-1)];
  const mantissas = max - min < 3 ? [1, 3] : [1];
  const ticks = isLog
    ? steps
        .flatMap((exponent) => mantissas.map((mantissa) => mantissa * 10 ** exponent))
        .filter((tick) => tick >= 1)
    : steps;
  const tolerance = 1e-9 * (max - min);
  return {
    ticks: ticks.filter(
      (tick) => transform(tick) >= min - tolerance && transform(tick) <= max + tolerance,
    ),
    format: format ?? (isLog ? COMPACT_FORMAT.format : formatTick),
    createScale: (from, to) => (value) =>
      from + ((transform(value) - min) / (max - min)) * (to - from),
  };
}

const measureTickLabels = (axis) => measureWidestText(axis.ticks.map((tick) => axis.format(tick)));

export const getLeftMargin = (axis) => 28 + measureTickLabels(axis);

function drawBottomAxis(axis, x, left, right, bottom, title) {
  const skipsOddLabels = measureTickLabels(axis) + 8 > (right - left) / axis.ticks.length;
  return [
    drawLine(left, bottom, right, bottom, MUTED_COLOR),
    axis.ticks.map((tick, index) => [
      drawLine(x(tick), bottom, x(tick), bottom + 4, MUTED_COLOR),
      !(skipsOddLabels && index % 2) &&
        drawText(x(tick), bottom + 14, axis.format(tick), { anchor: "middle", fill: MUTED_COLOR }),
    ]),
    drawText((left + right) / 2, bottom + 32, truncateText(title, right - left), {
      anchor: "middle",
    }),
  ];
}

export function drawLeftAxis(axis, y, left, right, titleY, title) {
  return [
    axis.ticks.map((tick) => [
      drawLine(left, y(tick), right, y(tick), GRID_COLOR),
      drawText(left - 6, y(tick), axis.format(tick), { anchor: "end", fill: MUTED_COLOR }),
    ]),
    drawText(8, titleY, title, { anchor: "middle", angle: -90 }),
  ];
}

/** Draws an x-y plot. `drawMarks` receives the scales and the bounds of the plotting area. */
export function drawPlot(
  { width, height = 210, x: xOptions, y: yOptions, legend = [] },
  drawMarks,
) {
  const yAxis = createAxis(yOptions, height * 1.3);
  const left = getLeftMargin(yAxis);
  const xAxis = createAxis(xOptions, width - left);
  const right = width - Math.max(10, measureText(xAxis.format(xAxis.ticks.at(-1) ?? 0)) / 2 + 2);
  const legendLayout = drawLegend(legend, left, width);
  const top = legendLayout.bottom + 10;
  const bottom = top + height;
  const [x, y] = [xAxis.createScale(left, right), yAxis.createScale(bottom, top)];
  return createDrawing(
    width,
    bottom + BOTTOM_AXIS_HEIGHT,
    legendLayout.shapes,
    drawLeftAxis(yAxis, y, left, right, (top + bottom) / 2, yOptions.title),
    drawMarks({ x, y, left, right, top, bottom }),
    drawBottomAxis(xAxis, x, left, right, bottom, xOptions.title),
  );
}

/** Draws one linked row per item over a shared x axis. `drawRow(item, x, y)` draws its marks. */
export function drawRowPlot({ width, items, getName, x: xOptions, legend = [] }, drawRow) {
  const rowHeight = 19;
  const left = Math.min(measureWidestText(items.map(getName)), width * 0.35) + 10;
  const right = width - 18;
  const xAxis = createAxis(xOptions, right - left);
  const x = xAxis.createScale(left, right);
  const legendLayout = drawLegend(legend, left, width);
  const top = legendLayout.bottom + 2;
  const bottom = top + items.length * rowHeight + 3;
  return createDrawing(
    width,
    bottom + BOTTOM_AXIS_HEIGHT,
    legendLayout.shapes,
    xAxis.ticks.map((tick) =>
      drawLine(x(tick), top, x(tick), bottom, tick === 0 ? COLORS.neutral : GRID_COLOR),
    ),
    items.map((item, index) => {
      const y = top + (index + 0.5) * rowHeight;
      const label = drawText(left - 8, y, truncateText(getName(item), left - 10), {
        anchor: "end",
      });
      return createShapeLink(getName(item), label, drawRow(item, x, y));
    }),
    drawBottomAxis(xAxis, x, left, right, bottom, xOptions.title),
  );
}
