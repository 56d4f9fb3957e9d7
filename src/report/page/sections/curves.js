// The curves of `priorboost` and `evaluate`.

import { getTable, record } from "../core/data.js";
import { createColumns } from "../core/dom.js";
import { formatColumnName } from "../core/format.js";
import { drawLineChart } from "../figures/charts.js";
import { COLORS, MUTED_COLOR } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";

const RECALL_AXIS = { column: "recall", title: "Recall", range: [0, 1] };
const PRECISION_AXIS = { column: "precision", title: "Precision", range: [0, 1] };
const FALSE_POSITIVE_AXIS = {
  column: "false_positive_rate",
  title: "False-positive rate",
  range: [0, 1],
};

export function createMisfitFigure() {
  const table = getTable("misfit");
  if (table.rowCount === 0) return null;
  const series = Object.entries({ network: COLORS.primary, baseline: COLORS.secondary }).map(
    ([column, color]) => ({
      name: formatColumnName(column),
      color,
      hasMarkers: true,
      x: table.getNumbers("edges"),
      y: table.getNumbers(column),
    }),
  );
  return createFigure({
    name: "misfit",
    title: "Misfit at equal numbers of edges",
    caption: "The lower line belongs to the network that explains the expression better.",
    draw: (width) =>
      drawLineChart({
        width,
        height: 280,
        series,
        x: { title: "Edges", isInteger: true },
        y: { title: "Misfit" },
      }),
  });
}

/** `curves` holds {table, name, color}. `baseline` is a random ranking's y at x = 0 and x = 1. */
function createRankingFigure({ curves, x, y, baseline, ...figureOptions }) {
  const series = curves
    .filter(({ table }) => table.hasColumn(x.column) && table.rowCount > 0)
    .map(({ table, name, color }) => ({
      name,
      color,
      x: table.getNumbers(x.column),
      y: table.getNumbers(y.column),
    }));
  if (series.length === 0) return null;
  if (Number.isFinite(baseline?.[0]))
    series.push({ name: "Chance", color: MUTED_COLOR, isDashed: true, x: [0, 1], y: baseline });
  return createFigure({
    ...figureOptions,
    draw: (width) => drawLineChart({ width, height: 300, series, x, y }),
  });
}

export function createCurvesSection() {
  const curves = [
    { table: getTable("curve"), name: "Network", color: COLORS.primary },
    { table: getTable("prior_curve"), name: "Prior", color: COLORS.secondary },
  ];
  const figures = [
    createRankingFigure({
      name: "precision_recall",
      title: "Precision and recall",
      caption:
        "Going down the ranking: the fraction of predicted edges that are in the gold standard, against the fraction of the gold standard recovered.",
      curves,
      x: RECALL_AXIS,
      y: PRECISION_AXIS,
      baseline: [record.chance, record.chance],
    }),
    createRankingFigure({
      name: "roc",
      title: "ROC curve",
      caption:
        "The fraction of the gold standard recovered, against the fraction of other pairs predicted.",
      curves,
      x: FALSE_POSITIVE_AXIS,
      y: RECALL_AXIS,
      baseline: [0, 1],
    }),
    createRankingFigure({
      name: "targets_precision_recall",
      title: "One TF's targets against the reference list",
      curves: [{ table: getTable("target_curve"), name: "Targets", color: COLORS.primary }],
      x: RECALL_AXIS,
      y: PRECISION_AXIS,
    }),
  ].filter(Boolean);
  return figures.length > 0 && createColumns(figures);
}
