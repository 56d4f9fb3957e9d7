// Diagnostics of the fit: probabilities, stability, support per TF, convergence and confounding.

import { getExtent, sortDescending } from "../core/arrays.js";
import { getTable, record, regulators, report } from "../core/data.js";
import {
  createColumns,
  createHtml,
  createNote,
  createStack,
  createSubsection,
} from "../core/dom.js";
import { formatPercent, formatQuantity, formatTick } from "../core/format.js";
import { createTable, defineNameColumn, defineTextColumn } from "../core/table.js";
import { drawHistogram, drawLineChart, drawScatterPlot } from "../figures/charts.js";
import { COLORS, TEXT_COLOR } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";
import { DASHED, drawLine } from "../figures/shapes.js";
import { renderNameList } from "./explorer.js";

const MAX_LABEL_COUNT = 10;

function createHistogramFigure(counts, histogramOptions, figureOptions) {
  if (!(counts?.length > 0)) return null;
  return createFigure({
    ...figureOptions,
    draw: (width) => drawHistogram({ width, counts, ...histogramOptions }),
  });
}

function createHistogramFigures() {
  const probabilityAxis = { xTitle: "Probability", cutoff: record.probability_cutoff };
  return [
    createHistogramFigure(
      record.prior_probability_histogram,
      { ...probabilityAxis, yTitle: "Prior edges" },
      {
        name: "prior_probabilities",
        title: "Probabilities of the prior's edges",
        caption:
          "Two peaks, near 0 and 1, mean that the data sort the prior clearly. Many edges in between mean that they cannot.",
      },
    ),
    createHistogramFigure(
      record.probability_histogram,
      { ...probabilityAxis, yTitle: "Pairs (log scale)", isLog: true },
      {
        name: "probabilities",
        title: "Probabilities of all TF–gene pairs",
        caption: "Pairs from the cut-off up pass the requested false-discovery rate.",
      },
    ),
    createHistogramFigure(
      report.stability_histogram,
      { xTitle: "Stability", yTitle: "Edges" },
      {
        name: "stability",
        title: "Stability of the edges",
        caption: "The fraction of the fits in which an edge was found.",
      },
    ),
  ];
}

/** Plots the fraction in `column` of each TF against its number of prior targets. */
function createRegulatorFigure({
  column,
  label,
  referenceValue,
  minUpperLimit = 1,
  ...figureOptions
}) {
  const points = [...regulators.values()]
    .filter((row) => row.prior_targets > 0 && Number.isFinite(row[column]))
    .map((row) => ({
      name: row.tf,
      x: row.prior_targets,
      y: row[column],
      color: COLORS.primary,
      tooltip: `${row.tf}\n${formatQuantity(row.prior_targets, "target")} in the prior\n${label}: ${formatPercent(row[column])}`,
    }));
  if (points.length === 0) return null;
  const [minTargets, maxTargets] = getExtent(points.map((point) => point.x));
  const xOptions =
    maxTargets > 10 * minTargets
      ? {
          title: "Targets in the prior (log scale)",
          isLog: true,
          isTight: true,
          range: [minTargets / 1.2, maxTargets * 1.5],
        }
      : { title: "Targets in the prior", isInteger: true, range: [0, maxTargets] };
  const plotOptions = {
    points,
    labeledPoints: sortDescending(points, (point) => point.x * point.y).slice(0, MAX_LABEL_COUNT),
    x: xOptions,
    y: {
      title: label,
      range: getExtent([0, minUpperLimit, ...points.map((point) => point.y)]),
      format: (fraction) => `${formatTick(100 * fraction)}%`,
    },
    drawGuides: ({ y, left, right }) =>
      Number.isFinite(referenceValue) &&
      drawLine(left, y(referenceValue), right, y(referenceValue), TEXT_COLOR, DASHED),
  };
  return createFigure({
    ...figureOptions,
    draw: (width) => drawScatterPlot({ width, ...plotOptions }),
  });
}

function createRegulatorFigures() {
  return [
    createRegulatorFigure({
      name: "prior_support",
      title: "Prior support for each TF",
      caption:
        "The estimated fraction of each TF's prior edges that the data support; dashed, that of the whole prior. A TF that is inactive in these samples gets little support even if its edges are real.",
      column: "prior_support",
      label: "Prior support",
      referenceValue: record.prior_support,
    }),
    createRegulatorFigure({
      name: "prior_support",
      title: "Prior edges kept for each TF",
      caption: "The fraction of each TF's prior edges that the average fit keeps.",
      column: "retained_fraction",
      label: "Prior edges kept",
    }),
    !record.probability_histogram &&
      createRegulatorFigure({
        name: "variance_explained",
        title: "Variance explained by each TF",
        caption: report.variance_note,
        column: "variance_explained",
        label: "Variance explained",
        minUpperLimit: 0,
      }),
  ];
}

function createConvergenceFigure() {
  const objective = record.convergence?.objective;
  if (!(objective?.length > 1)) return null;
  const series = [
    {
      color: COLORS.primary,
      hasMarkers: true,
      x: objective.map((_, index) => index + 1),
      y: objective.map((value) => value ?? NaN),
    },
  ];
  return createFigure({
    name: "convergence",
    title: "Convergence",
    caption: `The objective of the ${record.convergence.iterations?.length > 1 ? "first " : ""}fit after each step. It should level off.`,
    draw: (width) =>
      drawLineChart({
        width,
        series,
        x: { title: "Step", isInteger: true, isTight: true },
        y: { title: "Objective" },
      }),
  });
}

function createConfoundingTable() {
  if (!getTable("regulators").hasColumn("confounded_with")) return null;
  const rows = [...regulators.values()].filter((row) => row.is_confounded);
  if (rows.length === 0)
    return createHtml("p", {}, "No TF was flagged as one that cannot be told apart from another.");
  const columns = [
    defineNameColumn("tf", "TF"),
    defineTextColumn("confounded_with", "Cannot be told apart from", renderNameList),
    defineTextColumn("reason", "Why"),
  ];
  return createSubsection(
    `${formatQuantity(rows.length, "TF")} cannot be told apart from others`,
    createNote("What is credited to one of them may belong to its partners. Name them together."),
    createTable("Confounded TFs", columns, rows),
  );
}

export function createDiagnosticsSection() {
  if (regulators.size === 0) return null;
  const figures = [
    ...createHistogramFigures(),
    ...createRegulatorFigures(),
    createConvergenceFigure(),
  ].filter(Boolean);
  const blocks = [
    record.convergence?.converged && createHtml("p", {}, "The fit converged."),
    figures.length > 0 && createColumns(figures),
    createConfoundingTable(),
  ].filter(Boolean);
  return blocks.length > 0 && createStack(blocks);
}
