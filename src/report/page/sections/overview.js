// The first screen: summary, conclusions, warnings and dropped input.

import { getTable, record, regulators, report, tables } from "../core/data.js";
import {
  createCallout,
  createDisclosure,
  createHtml,
  createList,
  createMetricList,
  createNameLink,
  createNote,
  createStack,
  createSvg,
  createTightStack,
  renderMessage,
} from "../core/dom.js";
import { formatCount, formatPercent, formatQuantity } from "../core/format.js";
import { createTable, defineCountColumn, defineTextColumn } from "../core/table.js";
import { drawRowPlot } from "../figures/axes.js";
import { COLORS, TEXT_COLOR } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";
import {
  createDrawing,
  DASHED,
  drawBar,
  drawLegend,
  drawRect,
  drawText,
  measureText,
} from "../figures/shapes.js";
import { createMisfitFigure } from "./curves.js";
import { createGroupTable, createGroupTargetsFigure } from "./groups.js";

const MAX_EXPANDED_WARNINGS = 3;

/** Two bars that overlap in the kept edges. An outline marks the estimated prior support. */
function createEdgeCountFigure(counts) {
  const barHeight = 22;
  const offsets = { removed: 0, kept: counts.removed, added: counts.removed + counts.kept };
  const describeStatus = (status) => `${formatCount(counts[status])} ${status}`;
  const drawOutline = (x, y, width, height) =>
    drawRect(x, y, width, height, "none", { stroke: TEXT_COLOR, ...DASHED });
  const support = record.prior_support;
  const legendEntries = Object.keys(offsets).map((status) => [
    describeStatus(status),
    COLORS[status],
  ]);
  if (support > 0) {
    legendEntries.push([
      `${formatPercent(support)} estimated to show`,
      (x, y) => drawOutline(x, y - 5, 19, 10),
    ]);
  }
  const draw = (width) => {
    const left = measureText("Network") + 10;
    const pixelsPerEdge = (width - left - 2) / Math.max(1, offsets.added + counts.added);
    const priorWidth = offsets.added * pixelsPerEdge;
    const legend = drawLegend(legendEntries, left, width);
    const [priorTop, networkTop] = [legend.bottom + 2, legend.bottom + barHeight + 6];
    const drawRow = (name, top, statuses) => [
      drawText(left - 8, top + barHeight / 2, name, { anchor: "end" }),
      statuses.map((status) =>
        drawRect(
          left + offsets[status] * pixelsPerEdge,
          top,
          counts[status] * pixelsPerEdge,
          barHeight,
          COLORS[status],
          { tooltip: describeStatus(status) },
        ),
      ),
    ];
    return createDrawing(
      width,
      networkTop + barHeight + 2,
      legend.shapes,
      drawRow("Prior", priorTop, ["removed", "kept"]),
      drawRow("Network", networkTop, ["kept", "added"]),
      support > 0 &&
        drawOutline(left + (1 - support) * priorWidth, priorTop, support * priorWidth, barHeight),
    );
  };
  const caption =
    support > 0 &&
    "The data can estimate how many edges show without telling which. Only those that stand out one by one are kept.";
  return createFigure({ name: "edges", title: "From the prior to the network", caption, draw });
}

function createRegulonFigure() {
  const items = (record.conclusions?.tfs?.tfs ?? []).map((tf) => regulators.get(tf));
  if (items.length === 0) return null;
  const drawRow = (row, x, y) =>
    createSvg(
      "g",
      { tooltip: `${row.tf}: ${row.kept} kept, ${row.added} added` },
      drawBar(x(0), x(row.kept), y, COLORS.kept),
      drawBar(x(row.kept), x(row.targets), y, COLORS.added),
    );
  const plotOptions = {
    items,
    getName: (row) => row.tf,
    x: {
      title: "Targets",
      range: [0, Math.max(...items.map((row) => row.targets))],
      isInteger: true,
      isTight: true,
    },
    legend: [
      ["Kept", COLORS.kept],
      ["Added", COLORS.added],
    ],
  };
  return createFigure({
    name: "regulons",
    title: "Targets of the leading TFs",
    draw: (width) => drawRowPlot({ width, ...plotOptions }, drawRow),
  });
}

function createDroppedSummary() {
  if (!tables.has("dropped_counts")) return null;
  const rows = getTable("dropped_counts").getRows();
  if (rows.length === 0)
    return !tables.has("groups") && createNote("Nothing in the input was left out.");
  const columns = [
    defineCountColumn("count", "Count"),
    defineTextColumn("kind", "Kind"),
    defineTextColumn("reason", "Reason", renderMessage),
  ];
  return createDisclosure(
    `Left out: ${report.dropped_summary}`,
    createTable("Left out", columns, rows),
    createNote("dropped.tsv names each one."),
  );
}

function createWarningCallout() {
  const warnings = record.warnings.map(renderMessage);
  if (warnings.length === 0) return null;
  const collapsed = warnings.slice(MAX_EXPANDED_WARNINGS);
  return createCallout(
    "warning",
    formatQuantity(warnings.length, "warning"),
    createList(warnings.slice(0, MAX_EXPANDED_WARNINGS)),
    collapsed.length > 0 && createDisclosure(`${collapsed.length} more`, createList(collapsed)),
  );
}

function createInputNotes() {
  return createTightStack(
    createDroppedSummary(),
    record.notes.length > 0 &&
      createDisclosure("How the input was read", createList(record.notes.map(renderMessage))),
    report.truncation_notes.length > 0 &&
      createNote(
        "To stay small, this page summarises. ",
        report.truncation_notes.join(" "),
        " The run's files hold everything.",
      ),
  );
}

/** Consecutive lines that are aligned with spaces become one preformatted block. */
function createSummaryText(hasLeadParagraph) {
  const blocks = [];
  for (const line of record.summary.split("\n").filter((text) => text.trim() !== "")) {
    const isAligned = line.includes("  ");
    if (isAligned && blocks.at(-1)?.tagName === "PRE") blocks.at(-1).append(`\n${line}`);
    else if (isAligned) blocks.push(createHtml("pre", {}, line));
    else
      blocks.push(
        createHtml(
          "p",
          { class: blocks.length === 0 && hasLeadParagraph ? "lead" : "" },
          renderMessage(line),
        ),
      );
  }
  return createHtml("div", { id: "summary", class: "stack tight" }, blocks);
}

function renderConclusion({ severity, title, text, tfs }) {
  return createCallout(
    severity,
    title,
    tfs &&
      createHtml(
        "div",
        { class: "names" },
        tfs.map((tf) => createHtml("span", {}, createNameLink(tf))),
      ),
    createHtml("p", {}, renderMessage(text)),
  );
}

function createSummary(hasLeadParagraph) {
  if (tables.has("groups")) {
    return [
      createGroupTable(),
      createDisclosure("What was found in each group", createSummaryText(false)),
    ];
  }
  const metrics = createMetricList(report.metrics);
  return report.leads_with_metrics
    ? [metrics, createSummaryText(false)]
    : [createSummaryText(hasLeadParagraph), metrics];
}

export function createOverviewSection() {
  const figures = [
    report.edge_counts && createEdgeCountFigure(report.edge_counts),
    report.edge_counts && createRegulonFigure(),
    createGroupTargetsFigure(),
    createMisfitFigure(),
  ].filter(Boolean);
  const { tfs: keyTfs, ...caveats } = record.conclusions ?? {};
  const renderCaveats = (severity) =>
    Object.values(caveats)
      .filter((caveat) => caveat.severity === severity)
      .map(renderConclusion);
  const text = createStack(
    keyTfs ? renderConclusion(keyTfs) : createSummary(true),
    createWarningCallout(),
    renderCaveats("warning"),
    renderCaveats("info"),
    keyTfs && createSummary(false),
    createInputNotes(),
  );
  const subtitle = [`regwire ${record.command}`, ...getTable("inputs").getLevels("file")].join(
    " · ",
  );
  return createStack(
    createHtml(
      "div",
      {},
      createHtml("h1", {}, report.title),
      createHtml("p", { class: "muted" }, subtitle),
    ),
    figures.length > 0 ? createHtml("div", { class: "columns" }, text, createStack(figures)) : text,
  );
}
