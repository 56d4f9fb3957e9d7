// The index page of a run with `by`, which links to each group's report.

import { getExtent } from "../core/arrays.js";
import { getTable, matrices, settings } from "../core/data.js";
import { createHtml, createNote, createSubsection, renderMessage } from "../core/dom.js";
import { formatCount, formatPercent, formatQuantity } from "../core/format.js";
import {
  createTable,
  defineCountColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { SEQUENTIAL_SHADES } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";
import { drawHeatmap } from "../figures/heatmap.js";

export function createGroupTable() {
  const renderLink = (group, { directory }) =>
    createHtml("a", { href: `./${encodeURIComponent(directory)}/report.html` }, group);
  const columns = [
    defineTextColumn("group", settings.by, renderLink),
    defineCountColumn("samples", "Samples"),
    defineCountColumn("edges", "Edges"),
    defineNumberColumn("prior_support", "Prior support", formatPercent),
  ];
  return createSubsection(
    "One report for each group",
    createTable("Groups", columns, getTable("groups").getRows(), { pageSize: 30 }),
    createNote(
      renderMessage(
        "Each is a file in the group's directory. To test differences between groups, fit all samples together and run `regwire compare`.",
      ),
    ),
  );
}

export function createGroupTargetsFigure() {
  const counts = matrices.get("group_targets");
  if (!counts) return null;
  const rows = counts.rowNames.map((name, index) => ({
    name,
    values: counts.getRow(index).map(Math.round),
  }));
  const range = getExtent([0, 1, ...rows.flatMap((row) => row.values)]);
  return createFigure({
    name: "targets_by_group",
    title: "Targets in each group's network",
    caption: `The ${formatQuantity(rows.length, "TF")} with the most targets. Groups with more samples tend to have more edges.`,
    draw: (width) =>
      drawHeatmap({
        width,
        rows,
        columnLabels: counts.columnNames,
        axisTitle: settings.by,

        scale: { shades: SEQUENTIAL_SHADES, range, title: "Targets", format: formatCount },
      }),
  });
}
