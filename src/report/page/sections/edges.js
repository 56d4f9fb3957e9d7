// The edges of one TF or gene, as a table and as a graph.

import { sortDescending } from "../core/arrays.js";
import { getTable, isTruncated, report } from "../core/data.js";
import { createDisclosure, createHtml, createNote, createSubsection } from "../core/dom.js";
import { formatColumnName, formatCount, formatPercent } from "../core/format.js";
import {
  createTable,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { COLORS } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";
import { drawNeighborhood } from "../figures/neighborhood.js";

const MAX_DRAWN_TARGETS = 28;
const MAX_DRAWN_REGULATORS = 4;
const MAX_DRAWN_COREGULATORS = 3;

const SIGN_LABELS = { 1: "positive", "-1": "negative" };

const LOG_ODDS_FORMAT = new Intl.NumberFormat("en-US", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "negative",
});
const PROBABILITY_COLUMN = defineNumberColumn("probability", "Probability", (value) =>
  value.toFixed(3),
);

/** `endpoint` is the column that names the rows: "source" or "target". */
const defineEndpointColumn = (endpoint) =>
  defineNameColumn(endpoint, endpoint === "source" ? "TF" : "Gene");

function defineConfidenceColumn() {
  return getTable("edges").hasColumn("probability")
    ? PROBABILITY_COLUMN
    : defineNumberColumn("score", "Score");
}

function renderStatus(status) {
  return createHtml(
    "span",
    { class: "status" },
    createHtml("i", { style: `background: ${COLORS[status]}` }),
    status,
  );
}

function renderPriorSign(label, edge) {
  return edge.sign_conflict ? createHtml("mark", {}, label) : label;
}

export function createTruncationNote(table) {
  return (
    isTruncated(table) &&
    createNote(`This page holds only the first edges of large regulons; ${table}.tsv lists all.`)
  );
}

/** Returns false if there are no `edges`. */
export function createEdgeTable(title, endpoint, edges, pageSize) {
  const rows = edges.map((edge) => ({
    ...edge,
    slope: SIGN_LABELS[Math.sign(edge.weight)] ?? "",
    prior_label: (SIGN_LABELS[edge.prior_sign] ?? "") + (edge.sign_conflict ? " (disagrees)" : ""),
  }));
  const columns = [
    defineEndpointColumn(endpoint),
    report.edge_counts && defineTextColumn("status", "Status", renderStatus),
    defineTextColumn("slope", "Fitted slope"),
    defineTextColumn("prior_label", "Prior's sign", renderPriorSign),
    defineNumberColumn("weight", "Weight"),
    defineConfidenceColumn(),
    defineNumberColumn("stability", "Stability", formatPercent),
  ];
  return (
    rows.length > 0 &&
    createSubsection(
      title,
      createTable(title, columns, rows, { pageSize }),
      getTable("edges").hasColumn("weight") &&
        createNote(
          "The slope is that of the gene on the TF's activity in these data. It does not come from the prior.",
        ),
      createTruncationNote("edges"),
    )
  );
}

/** Lists the prior's edges that the network lacks, by `endpoint`, whose other endpoint is `name`. */
export function createRemovedTable(name, endpoint) {
  const isTargetTable = endpoint === "target";
  const rows = sortDescending(
    getTable("removed").findRows(isTargetTable ? "source" : "target", name),
    (edge) => edge.score,
  );
  const title = `Prior ${isTargetTable ? "targets" : "regulators"} of ${name} that were removed`;
  const columns = [defineEndpointColumn(endpoint), defineConfidenceColumn()];
  return (
    rows.length > 0 &&
    createDisclosure(
      `${title} (${formatCount(rows.length)}${isTruncated("removed") ? " on this page" : ""})`,
      createTable(title, columns, rows),
      createTruncationNote("removed"),
    )
  );
}

/** Splits the log-odds of `edges`, which all lead to `gene`, into their terms. */
export function createEvidenceTable(gene, edges) {
  const evidence = new Map(
    getTable("evidence")
      .findRows("target", gene)
      .map((row) => [row.source, row]),
  );
  const rows = edges
    .filter((edge) => evidence.has(edge.source))
    .map((edge) => ({ ...evidence.get(edge.source), ...edge }));
  const columns = [
    defineEndpointColumn("source"),
    ...report.evidence_columns.map(({ name, label }) =>
      defineNumberColumn(name, label || formatColumnName(name), LOG_ODDS_FORMAT.format),
    ),
    defineNumberColumn("log_odds", "Sum (log-odds)", LOG_ODDS_FORMAT.format),
    PROBABILITY_COLUMN,
  ];
  const title = `Evidence for the regulators of ${gene}`;
  return (
    rows.length > 0 &&
    createSubsection(
      title,
      createTable(title, columns, rows, { wrapsRows: true }),
      createNote(
        "The terms add up to the log-odds, and the probability is 1 / (1 + exp(−sum)). Positive terms support the edge. ",
        report.evidence_columns.map(
          ({ label, description }) =>
            description && [createHtml("b", {}, label), `: ${description}. `],
        ),
      ),
      createTruncationNote("evidence"),
    )
  );
}

/** Returns the edges into `targets` from the other TFs that regulate the largest number of them. */
function findCoregulatorEdges(tf, targets) {
  const edges = getTable("edges")
    .findRows("target", ...targets)
    .filter((edge) => edge.source !== tf && edge.source !== edge.target);
  const regulons = [...Map.groupBy(edges, (edge) => edge.source).values()].filter(
    (regulon) => regulon.length > 1,
  );
  return sortDescending(regulons, (regulon) => regulon.length)
    .slice(0, MAX_DRAWN_COREGULATORS)
    .flat();
}

export function createNeighborhoodFigure(tf) {
  const edges = getTable("edges");
  const allOutgoing = edges.findRows("source", tf).filter((edge) => edge.target !== tf);
  const outgoing = allOutgoing.slice(0, MAX_DRAWN_TARGETS);
  const incoming = edges
    .findRows("target", tf)
    .filter((edge) => edge.source !== tf)
    .slice(0, MAX_DRAWN_REGULATORS);
  if (outgoing.length + incoming.length === 0) return null;

  const targets = outgoing.map((edge) => edge.target);
  const chordEdges = findCoregulatorEdges(tf, targets);
  const neighbors = [
    ...new Set([...targets, ...[...chordEdges, ...incoming].map((edge) => edge.source)]),
  ];
  return createFigure({
    name: `neighbourhood_${tf}`,
    title: "Neighbourhood",
    caption: [
      outgoing.length < allOutgoing.length ? `Its ${outgoing.length} best targets` : "Its targets",
      incoming.length > 0 && " and its best regulators",
      ".",
      chordEdges.length > 0 &&
        " Grey curves lead from the TFs that share the most of these targets.",
    ],
    draw: (width) =>
      drawNeighborhood({
        width,
        center: tf,
        neighbors,
        radialEdges: [...outgoing, ...incoming],
        chordEdges,
      }),
  });
}
