// SVG primitives. All styling is in attributes, so that a saved file needs no style sheet.

import { getExtent } from "../core/arrays.js";
import { createSvg } from "../core/dom.js";
import { COLORS, getGroupColor, TEXT_COLOR } from "./colors.js";

const FONT_FAMILY = "Arial, Helvetica, sans-serif";
const FONT_SIZE = 12;
const textContext = document.createElement("canvas").getContext("2d");
textContext.font = `${FONT_SIZE}px ${FONT_FAMILY}`;

export const DASHED = { "stroke-dasharray": "4 3" };

export const measureText = (text) => textContext.measureText(text).width;
export const measureWidestText = (texts) => getExtent([0, ...texts.map(measureText)])[1];

/** Shortens `text` with an ellipsis to at most `maxWidth` pixels. */
export function truncateText(text, maxWidth) {
  if (measureText(text) <= maxWidth + 0.5) return text;
  const characters = [...text].slice(0, 80);
  while (characters.length > 1 && measureText(`${characters.join("")}…`) > maxWidth)
    characters.pop();
  return `${characters.join("")}…`;
}

export const formatPoint = (x, y) => `${Math.round(x * 100) / 100} ${Math.round(y * 100) / 100}`;

/** Draws `text` vertically centred on `y`, rotated by `angle` degrees around its anchor. */
export function drawText(x, y, text, { anchor = "start", angle = 0, ...style } = {}) {
  const transform = angle === 0 ? undefined : `rotate(${angle.toFixed(1)} ${formatPoint(x, y)})`;
  return createSvg("text", { x, y: y + 4, "text-anchor": anchor, transform, ...style }, text);
}

export const drawLine = (x1, y1, x2, y2, stroke, style) =>
  createSvg("line", { x1, y1, x2, y2, stroke, ...style });
export const drawRect = (x, y, width, height, fill, style) =>
  createSvg("rect", { x, y, width, height, fill, ...style });
export const drawCircle = (cx, cy, r, fill, style) =>
  createSvg("circle", { cx, cy, r, fill, ...style });
export const drawPath = (d, stroke, style) =>
  createSvg("path", { d, stroke, fill: "none", ...style });

/** Draws a horizontal bar from `x1` to `x2`, centred on `y`. */
export function drawBar(x1, x2, y, fill, style) {
  const height = 13;
  return drawRect(Math.min(x1, x2), y - height / 2, Math.abs(x2 - x1), height, fill, style);
}

/** Creates the root element of a figure. */
export function createDrawing(width, height, ...shapes) {
  const attributes = {
    width,
    height,
    viewBox: `0 0 ${formatPoint(width, height)}`,
    "font-family": FONT_FAMILY,
    "font-size": FONT_SIZE,
    fill: TEXT_COLOR,
  };
  return createSvg("svg", attributes, drawRect(0, 0, width, height, "#fff"), shapes);
}

/**
 * Lays out `entries` between `left` and `right`, and returns {shapes, bottom}. An entry is
 * [text, marker], where the marker is a colour or a function of (x, y). An entry without a marker is
 * a heading, and starts a line.
 */
export function drawLegend(entries, left, right, top = 0) {
  let [x, y] = [left, top + 8];
  const shapes = entries.map(([fullText, marker]) => {
    const text = truncateText(fullText, Math.min(260, right - left - 22));
    const indent = { string: 15, function: 24, undefined: 0 }[typeof marker];
    if (x > left && (indent === 0 || x + indent + measureText(text) > right))
      [x, y] = [left, y + 18];
    const entry = [
      typeof marker === "string" ? drawRect(x, y - 5, 10, 10, marker) : marker?.(x, y),
      drawText(x + indent, y, text),
    ];
    x += indent + measureText(text) + 14;
    return entry;
  });
  return { shapes, bottom: entries.length > 0 ? y + 14 : top };
}

export function getGroupLegend(grouping) {
  if (!grouping) return [];
  const entries = grouping.groups.map((group, index) => [group, getGroupColor(grouping, index)]);
  if (grouping.sampleGroups.includes(-1)) entries.push(["none", COLORS.neutral]);
  return [[`${grouping.name}:`], ...entries];
}

/** Draws `names` under columns that are `step` pixels apart, rotated unless they fit. */
export function drawColumnNames(names, getCenter, step, top) {
  const maxWidth = measureWidestText(names);
  const isHorizontal = maxWidth + 6 <= step;
  const labelWidth = Math.min(maxWidth, 150);
  return {
    bottom: top + (isHorizontal ? 20 : labelWidth + 8),
    shapes: names.map((name, index) =>
      isHorizontal
        ? drawText(getCenter(index), top + 11, name, { anchor: "middle" })
        : drawText(getCenter(index), top + 5, truncateText(name, labelWidth), {
            anchor: "end",
            angle: -90,
          }),
    ),
  };
}
