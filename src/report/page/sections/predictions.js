// The predicted changes of `perturb`.

import { getExtent, sortDescending } from "../core/arrays.js";
import { getTable } from "../core/data.js";
import { createHtml } from "../core/dom.js";
import { formatNumber } from "../core/format.js";
import { createTable, defineNameColumn, defineNumberColumn } from "../core/table.js";
import { drawRowPlot } from "../figures/axes.js";
import { COLORS } from "../figures/colors.js";
import { createFigure, createSwitchedView } from "../figures/figure.js";
import { drawBar } from "../figures/shapes.js";

const MAX_BAR_COUNT = 25;

function drawChange({ gene, change }, x, y) {
  return drawBar(x(0), x(change), y, change > 0 ? COLORS.up : COLORS.down, {
    tooltip: `${gene}: ${formatNumber(change)}`,
  });
}

function createPerturbationView(perturbation) {
  const rows = getTable("predicted_genes").findRows("perturbation", perturbation);
  const items = sortDescending(rows.slice(0, MAX_BAR_COUNT), (row) => row.change);
  const x = {
    title: "Predicted change (log scale)",
    range: getExtent([0, ...items.map((row) => row.change)]),
  };
  const figure = createFigure({
    name: `predicted_changes_${perturbation}`,
    title: `Largest predicted changes: ${perturbation}`,
    caption:
      "These are predictions from co-variation in the fitted samples, to be tested by experiment.",
    draw: (width) => drawRowPlot({ width, items, getName: (row) => row.gene, x }, drawChange),
  });
  const columns = [
    defineNameColumn("gene", "Gene"),
    defineNumberColumn("change", "Predicted change"),
  ];
  return createHtml(
    "div",
    { class: "columns" },
    figure,
    createTable("Predicted changes", columns, rows, { pageSize: 18 }),
  );
}

export function createPredictionsSection() {
  const perturbations = getTable("predicted_genes").getLevels("perturbation");
  return (
    perturbations.length > 0 &&
    createSwitchedView("Perturbation", perturbations, createPerturbationView)
  );
}
