// A heat map with one SVG path per shade, which keeps large matrices fast to render.

import { clampValue } from "../core/arrays.js";
import { createShapeLink, createSvg } from "../core/dom.js";
import { formatNumber, formatTick } from "../core/format.js";
import { getShade, MUTED_COLOR } from "./colors.js";
import {
  createDrawing,
  drawColumnNames,
  drawLegend,
  drawPath,
  drawRect,
  drawText,
  formatPoint,
  measureText,
  measureWidestText,
  truncateText,
} from "./shapes.js";

const ANNOTATION_HEIGHT = 13;
const DENDROGRAM_WIDTH = 64;
export const MIN_LABELED_COLUMN_WIDTH = 13;

export function drawColorBar({ shades, range, title }, left) {
  const length = 110;
  const start = left + measureText(formatTick(range[0])) + 5;
  const step = length / shades.length;
  return [
    drawText(left, 7, title),
    drawText(left, 24, formatTick(range[0]), { fill: MUTED_COLOR }),
    shades.map((color, index) => drawRect(start + index * step, 19, step + 0.5, 10, color)),
    drawText(start + length + 5, 24, formatTick(range[1]), { fill: MUTED_COLOR }),
  ];
}

/** Fills each cell with `getColor(row, column)`, merging runs of one colour within a row. */
function drawCells(rowCount, columnCount, getColor, left, top, cellWidth, cellHeight) {
  const paths = new Map();
  for (let row = 0; row < rowCount; row++) {
    for (let start = 0, end = 1; start < columnCount; start = end++) {
      const color = getColor(row, start);
      while (end < columnCount && getColor(row, end) === color) end++;
      paths.set(color, `${paths.get(color) ?? ""}M${start} ${row}h${end - start}v1H${start}z`);
    }
  }
  const transform = `translate(${formatPoint(left, top)}) scale(${cellWidth.toFixed(4)} ${cellHeight})`;
  return createSvg(
    "g",
    { transform, "shape-rendering": "crispEdges" },
    [...paths].map(([fill, d]) => createSvg("path", { d, fill })),
  );
}

/** `merges` holds [first, second, height], as `ClusterMerge` in clustering.hpp. */
function drawDendrogram(merges, left, right, top, rowHeight) {
  const rootHeight = Math.max(merges.at(-1)[2], 1e-6);
  const nodes = Array.from({ length: merges.length + 1 }, (_, row) => [
    right,
    top + (row + 0.5) * rowHeight,
  ]);
  let path = "";
  for (const [firstIndex, secondIndex, height] of merges) {
    const [first, second] = [nodes[firstIndex], nodes[secondIndex]];
    const x = right - (right - left) * (height / rootHeight);
    path += `M${[first, [x, first[1]], [x, second[1]], second].map((point) => formatPoint(...point)).join("L")}`;
    nodes.push([x, (first[1] + second[1]) / 2]);
  }
  return drawPath(path, MUTED_COLOR, { "stroke-width": 0.8 });
}

/**
 * `rows` holds {name, values}, in the leaf order of `merges`. `annotations` holds {name, cells},
 * with a {color, group} for each column. `scale` is {shades, range, title, format}.
 */
export function drawHeatmap({
  width,
  rows,
  columnLabels,
  axisTitle,
  scale,
  merges = [],
  annotations = [],
  legend = [],
}) {
  const rowHeight = rows.length <= 30 ? 17 : 13;
  const labelWidth = Math.min(
    measureWidestText([...rows, ...annotations].map((row) => row.name)),
    width * 0.3,
  );
  const left = merges.length > 0 && width > 500 ? DENDROGRAM_WIDTH : 0;
  const columnCount = columnLabels.length;
  const cellWidth = Math.min(
    (width - left - labelWidth - 7) / columnCount,
    columnCount <= 8 ? 90 : 44,
  );
  const right = left + columnCount * cellWidth;
  const drawingWidth = Math.min(width, Math.max(right + labelWidth + 7, left + 260));
  const legendLayout =
    drawingWidth > 700
      ? drawLegend(legend, left + 220, drawingWidth, annotations.length > 1 ? 0 : 16)
      : drawLegend(legend, left, drawingWidth, 36);
  const annotationTop = Math.max(38, legendLayout.bottom);
  const top = annotationTop + annotations.length * ANNOTATION_HEIGHT + 2;
  const bottom = top + rows.length * rowHeight;

  const getColumnIndex = (point) =>
    clampValue(Math.floor((point.x - left) / cellWidth), 0, columnCount - 1);
  const describeColumn = (point) => {
    const column = getColumnIndex(point);
    return [
      columnLabels[column],
      ...annotations.map(({ name, cells }) => `${name}: ${cells[column].group}`),
    ].join("\n");
  };
  const describeCell = (point) => {
    const row = rows[clampValue(Math.floor((point.y - top) / rowHeight), 0, rows.length - 1)];
    return `${row.name}: ${(scale.format ?? formatNumber)(row.values[getColumnIndex(point)])}\n${describeColumn(point)}`;
  };
  const drawAnnotation = ({ name, cells }, index) => {
    const y = annotationTop + index * ANNOTATION_HEIGHT;
    return createSvg(
      "g",
      { tooltip: describeColumn },
      drawCells(
        1,
        columnCount,
        (_, column) => cells[column].color,
        left,
        y,
        cellWidth,
        ANNOTATION_HEIGHT - 2,
      ),
      drawText(right + 5, y + 5, truncateText(name, labelWidth), { fill: MUTED_COLOR }),
    );
  };
  const drawRowLabel = ({ name }, index) => {
    const label = drawText(
      right + 5,
      top + (index + 0.5) * rowHeight,
      truncateText(name, labelWidth),
    );
    return createShapeLink(name, label);
  };
  const getCellColor = (row, column) => getShade(scale, rows[row].values[column]);
  const columnNames =
    cellWidth >= MIN_LABELED_COLUMN_WIDTH
      ? drawColumnNames(
          columnLabels,
          (column) => left + (column + 0.5) * cellWidth,
          cellWidth,
          bottom,
        )
      : { bottom: bottom + 4 };

  return createDrawing(
    drawingWidth,
    columnNames.bottom + 20,
    drawColorBar(scale, left),
    legendLayout.shapes,
    left > 0 && drawDendrogram(merges, 1, left - 3, top, rowHeight),
    annotations.map(drawAnnotation),
    createSvg(
      "g",
      { tooltip: describeCell },
      drawCells(rows.length, columnCount, getCellColor, left, top, cellWidth, rowHeight),
    ),
    rows.map(drawRowLabel),
    columnNames.shapes,
    drawText((left + right) / 2, columnNames.bottom + 9, axisTitle, {
      anchor: "middle",
      fill: MUTED_COLOR,
    }),
  );
}
