// The TFs and edges that differ between groups of samples.

import { getExtent, sortDescending } from "../core/arrays.js";
import { getTable, tables } from "../core/data.js";
import { createColumns, createStack, createSubsection, createSvg } from "../core/dom.js";
import { formatNumber, formatQuantity } from "../core/format.js";
import {
  createTable,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { drawRowPlot } from "../figures/axes.js";
import { drawScatterPlot } from "../figures/charts.js";
import { createFigure, createSwitchedView } from "../figures/figure.js";
import { drawCircle, drawLine } from "../figures/shapes.js";
import {
  createDotPlotFigure,
  DIRECTION_LEGEND,
  describeSignificantCount,
  getDirectionColor,
  P_VALUE_COLUMNS,
  sortByPValue,
  TARGET_COLUMNS,
  toNegativeLog10,
} from "./tests.js";

const MAX_LABEL_COUNT = 15;
const MAX_INTERVAL_COUNT = 20;

const TEST_COLUMNS = [
  defineNumberColumn("effect", "Effect"),
  defineNumberColumn("low", "95% low"),
  defineNumberColumn("high", "95% high"),
  ...P_VALUE_COLUMNS,
  ...TARGET_COLUMNS,
];
const EDGE_NAME_COLUMNS = [defineNameColumn("source", "TF"), defineNameColumn("target", "Target")];
const EDGE_TEST_COLUMNS = [
  defineNumberColumn("reference_strength", "In the reference"),
  defineNumberColumn("group_strength", "In the group"),
  ...TEST_COLUMNS,
];

function describeDifference(row) {
  return `${row.tf}\nEffect ${formatNumber(row.effect)}\nAdjusted p ${formatNumber(row.adjusted_p_value)}`;
}

function createVolcanoFigure(contrast, rows) {
  const points = rows.map((row) => ({
    name: row.tf,
    x: row.effect,
    y: toNegativeLog10(row.p_value),
    color: getDirectionColor(row),
    tooltip: describeDifference(row),
  }));
  const maxEffect = getExtent(points.map((point) => Math.abs(point.x)))[1];
  return createFigure({
    name: `volcano_${contrast}`,
    title: "All TFs",
    caption: describeSignificantCount(contrast, "differ"),
    draw: (width) =>
      drawScatterPlot({
        width,
        height: 375,
        points,
        legend: DIRECTION_LEGEND,
        labeledPoints: points
          .filter((_, index) => rows[index].is_significant)
          .slice(0, MAX_LABEL_COUNT),
        x: { title: `Effect: ${contrast}`, range: [-maxEffect, maxEffect] },
        y: { title: "−log10 p", range: getExtent([0, ...points.map((point) => point.y)]) },
      }),
  });
}

function drawInterval(row, x, y) {
  const color = getDirectionColor(row);
  return createSvg(
    "g",
    { tooltip: describeDifference(row) },
    Number.isFinite(row.low + row.high) &&
      drawLine(x(row.low), y, x(row.high), y, color, { "stroke-width": 1.5 }),
    drawCircle(x(row.effect), y, 4, color),
  );
}

function createIntervalFigure(contrast, rows) {
  const items = sortDescending(rows.slice(0, MAX_INTERVAL_COUNT), (row) => row.effect);
  const x = {
    title: `Effect: ${contrast}`,
    range: getExtent([0, ...items.flatMap((row) => [row.low, row.effect, row.high])]),
  };
  return createFigure({
    name: `differences_${contrast}`,
    title: "The clearest differences",
    caption: [
      `The ${formatQuantity(items.length, "TF")} with the smallest p-values: difference in activity`,
      items.some((row) => Number.isFinite(row.low)) ? ", with its 95% interval." : ".",
      items.some((row) => Number.isFinite(row.competitive_p_value)) &&
        " A significant TF's targets must also have moved more than other genes.",
    ],
    draw: (width) =>
      drawRowPlot(
        { width, items, getName: (row) => row.tf, legend: DIRECTION_LEGEND, x },
        drawInterval,
      ),
  });
}

function createContrastView(contrast) {
  const tfRows = sortByPValue(getTable("tf_differences").findRows("condition", contrast));
  const edgeRows = sortByPValue(getTable("edge_differences").findRows("condition", contrast));
  const estimatedRows = tfRows.filter((row) => Number.isFinite(row.effect + row.p_value));
  return [
    estimatedRows.length > 0 &&
      createColumns(
        createIntervalFigure(contrast, estimatedRows),
        createVolcanoFigure(contrast, estimatedRows),
      ),
    createSubsection(
      "Differences in activity",
      createTable("TF differences", [defineNameColumn("tf", "TF"), ...TEST_COLUMNS], tfRows),
    ),
    edgeRows.length > 0 &&
      createSubsection(
        "Differences in edge strength",
        createTable("Edge differences", [...EDGE_NAME_COLUMNS, ...EDGE_TEST_COLUMNS], edgeRows),
      ),
  ];
}

export function createComparisonSection() {
  const contrasts = getTable("tf_differences").getLevels("condition");
  if (contrasts.length === 0) return null;
  const measures = [
    ["effect", "Effect"],
    ["target_score", "Targets (z)"],
    ["mrna_effect", "Effect on its mRNA"],
  ];
  return createStack(
    !tables.has("markers") && createDotPlotFigure("The clearest TFs of each contrast", measures),
    createSwitchedView("Contrast", contrasts, createContrastView),
  );
}

/** Creates the tables of the tests that involve the TF or gene `name`. */
export function createDifferenceTables(name) {
  const contrastColumn = defineTextColumn("condition", "Contrast");
  const tfRows = getTable("tf_differences").findRows("tf", name);
  const edges = getTable("edge_differences");
  const edgeRows = [
    ...edges.findRows("source", name),
    ...edges.findRows("target", name).filter((edge) => edge.source !== name),
  ];
  return [
    tfRows.length > 0 &&
      createSubsection(
        "Differences in its activity",
        createTable(`Differences of ${name}`, [contrastColumn, ...TEST_COLUMNS], tfRows),
      ),
    edgeRows.length > 0 &&
      createSubsection(
        "Differences in its edges",
        createTable(
          `Edge differences of ${name}`,
          [...EDGE_NAME_COLUMNS, contrastColumn, ...EDGE_TEST_COLUMNS],
          edgeRows,
        ),
      ),
  ];
}
