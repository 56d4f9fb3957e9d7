// The marker TFs of each group, from `compare --reference rest`.

import { getExtent } from "../core/arrays.js";
import { getTable } from "../core/data.js";
import { createColumns, createShapeLink, createStack, createSubsection } from "../core/dom.js";
import { formatNumber } from "../core/format.js";
import {
  createTable,
  defineCountColumn,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { drawPlot } from "../figures/axes.js";
import { drawScatterPlot } from "../figures/charts.js";
import { COLORS } from "../figures/colors.js";
import { createFigure, createSwitchedView } from "../figures/figure.js";
import { drawCircle, drawText, truncateText } from "../figures/shapes.js";
import { createDotPlotFigure, P_VALUE_COLUMNS } from "./tests.js";

const MAX_RANK = 20;
const SCORES = [
  ["score", "Marker score"],
  ["target_score", "Targets (z)"],
  ["mrna_score", "Own mRNA (z)"],
];
const MARKER_COLUMNS = [
  defineCountColumn("rank", "Rank"),
  ...SCORES.map(([key, label]) => defineNumberColumn(key, label)),
  defineCountColumn("target_count", "Targets"),
  ...P_VALUE_COLUMNS,
];

function describeMarker(row) {
  return [row.tf, ...SCORES.map(([key, label]) => `${label}: ${formatNumber(row[key])}`)].join(
    "\n",
  );
}

function createRankFigure(condition, rows) {
  const [minScore, maxScore] = getExtent([0, ...rows.map((row) => row.score)]);
  // The upper part of the axis holds the names.
  const yOptions = {
    title: "Marker score",
    range: [minScore, maxScore + 0.25 * (maxScore - minScore)],
  };
  const xOptions = {
    title: `Rank in ${condition}`,
    range: [0.4, rows.length + 0.6],
    isInteger: true,
    isTight: true,
  };
  const drawMarks = ({ x, y, top }) =>
    rows.map((row) =>
      createShapeLink(
        row.tf,
        drawCircle(x(row.rank), y(row.score), 3.5, COLORS.primary, {
          tooltip: describeMarker(row),
        }),
        drawText(x(row.rank), y(row.score) - 8, truncateText(row.tf, y(row.score) - top), {
          angle: -90,
        }),
      ),
    );
  return createFigure({
    name: `ranks_${condition}`,
    title: "The best markers",
    caption:
      "The score sums the z-scores of a TF's targets and of its own mRNA, and has variance 1 by chance.",
    draw: (width) => drawPlot({ width, height: 300, x: xOptions, y: yOptions }, drawMarks),
  });
}

function createComponentFigure(condition, rows) {
  const points = rows.map((row) => ({
    name: row.tf,
    x: row.mrna_score,
    y: row.target_score,
    color: row.rank <= MAX_RANK ? COLORS.primary : COLORS.neutral,
    tooltip: describeMarker(row),
  }));
  if (!points.some((point) => Number.isFinite(point.x))) return null;
  const plotOptions = {
    height: 300,
    points,
    labeledPoints: points.slice(0, MAX_RANK),
    x: { title: "Own mRNA (z)" },
    y: { title: "Targets (z)" },
  };
  return createFigure({
    name: `marker_components_${condition}`,
    title: "Targets and own mRNA",
    caption: `A marker at the upper right is supported by both. The best ${MAX_RANK} are blue; TFs without measured mRNA are omitted.`,
    draw: (width) => drawScatterPlot({ width, ...plotOptions }),
  });
}

function createGroupView(condition) {
  const rows = getTable("markers")
    .findRows("condition", condition)
    .filter((row) => Number.isFinite(row.score));
  return [
    createColumns(
      createRankFigure(condition, rows.slice(0, MAX_RANK)),
      createComponentFigure(condition, rows),
    ),
    createTable("Markers", [defineNameColumn("tf", "TF"), ...MARKER_COLUMNS], rows),
  ];
}

export function createMarkersSection() {
  const conditions = getTable("markers").getLevels("condition");
  return (
    conditions.length > 0 &&
    createStack(
      createDotPlotFigure("Marker TFs of each group", SCORES),
      createSwitchedView("Group", conditions, createGroupView),
    )
  );
}

/** Creates the table of the ranks of `tf` among the markers of each group. */
export function createMarkerTable(tf) {
  const rows = getTable("markers").findRows("tf", tf);
  const columns = [defineTextColumn("condition", "Group"), ...MARKER_COLUMNS];
  return (
    rows.length > 0 &&
    createSubsection("As a marker", createTable(`${tf} as a marker`, columns, rows))
  );
}
