// What the sections of `compare` share: columns, colours, the condition menu and the dot plot.

import { getExtent, sortDescending } from "../core/arrays.js";
import { getTable, record, report, settings } from "../core/data.js";
import { createMenu } from "../core/dom.js";
import { formatCount, formatNumber, formatQuantity } from "../core/format.js";
import { defineCountColumn, defineNumberColumn, defineTextColumn } from "../core/table.js";
import { COLORS, DIVERGING_SHADES } from "../figures/colors.js";
import { drawDotPlot } from "../figures/dot_plot.js";
import { createFigure } from "../figures/figure.js";

export const P_VALUE_COLUMNS = [
  defineNumberColumn("p_value", "p"),
  defineNumberColumn("adjusted_p_value", "Adjusted p"),
  defineTextColumn("is_significant", "Significant"),
];
export const TARGET_COLUMNS = [
  defineCountColumn("target_count", "Targets"),
  defineNumberColumn("mrna_effect", "Effect on its mRNA"),
];
export const DIRECTION_LEGEND = [
  ["Higher", COLORS.up],
  ["Lower", COLORS.down],
  [`Adjusted p > ${report.significance_level}`, COLORS.neutral],
];

export const toNegativeLog10 = (pValue) => -Math.log10(Math.max(pValue, 1e-300));
export const sortByPValue = (rows) => sortDescending(rows, (row) => toNegativeLog10(row.p_value));

/** Grey if `row` was tested and is not significant. */
export function getDirectionColor(row, value = row.effect) {
  if (row.is_significant === "") return COLORS.neutral;
  return value > 0 ? COLORS.up : COLORS.down;
}

/** "12 of 600 TFs ... at an adjusted p-value of 0.05." */
export function describeSignificantCount(condition, verb) {
  const [counts] = getTable("conditions").findRows("condition", condition);
  const tested = formatQuantity(counts.tested_count, "TF");
  return `${formatCount(counts.significant_count)} of ${tested} ${verb} at an adjusted p-value of ${report.significance_level}.`;
}

/** Returns null if the report has no dot plot. `measures` holds the [column, label] to colour by. */
export function createDotPlotFigure(title, measures) {
  const table = getTable("dot_plot");
  const options = measures
    .filter(([column]) => table.hasColumn(column))
    .map((measure) => [measure, measure[1]]);
  if (table.rowCount === 0 || options.length === 0) return null;
  const state = { measure: options[0][0] };
  const draw = (width) => {
    const [column, label] = state.measure;
    const dots = table
      .getRows()
      .filter((row) => Number.isFinite(row[column]))
      .map((row) => ({
        tf: row.tf,
        condition: row.condition,
        value: row[column],
        pValue: row.adjusted_p_value,
        isSignificant: row.is_significant,
        tooltip: `${row.tf}\n${row.condition}\n${label}: ${formatNumber(row[column])}\nAdjusted p: ${formatNumber(row.adjusted_p_value)}`,
      }));
    const limit = Number(getExtent(dots.map((dot) => Math.abs(dot.value)))[1].toPrecision(2)) || 1;
    const scale = { shades: DIVERGING_SHADES, range: [-limit, limit], title: label };
    return drawDotPlot({
      width,
      tfs: report.dot_plot_tfs,
      conditions: table.getLevels("condition"),
      dots,
      scale,
    });
  };
  const figure = createFigure({
    name: "dot_plot",
    title,
    controls: createMenu("Colour", options, state, "measure", () => figure.redraw()),
    caption: [
      "The best TFs of each row in turn. A missing dot was not tested or not measured.",
      record.comparison?.has_replicates === false &&
        " P-values compare a TF's targets with other genes only, since cells are not replicates.",
      settings.by && ` Each level of ${settings.by} was tested by itself.`,
    ],
    draw,
  });
  return figure;
}
