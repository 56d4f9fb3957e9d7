// The details of the selected TF or gene, and the table of all TFs.

import { sortDescending } from "../core/arrays.js";
import {
  activities,
  getTable,
  groupings,
  isTruncated,
  KIND_LABELS,
  matrices,
  nameKinds,
  regulators,
  report,
  SAMPLE_NOUN,
  tables,
} from "../core/data.js";
import {
  createCallout,
  createColumns,
  createHtml,
  createMenu,
  createMetricList,
  createNameLink,
  createNote,
  createStack,
  createSubsection,
  renderMessage,
  replaceContent,
} from "../core/dom.js";
import { capitalizeText, formatNumber, formatPercent, formatQuantity } from "../core/format.js";
import {
  createTable,
  defineCountColumn,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { drawScatterPlot } from "../figures/charts.js";
import { createFigure, redrawStaleFigures } from "../figures/figure.js";
import { describeSample, drawProfile, getSampleColor } from "../figures/profile.js";
import { getGroupLegend } from "../figures/shapes.js";
import { createDifferenceTables } from "./comparison.js";
import {
  createEdgeTable,
  createEvidenceTable,
  createNeighborhoodFigure,
  createRemovedTable,
} from "./edges.js";
import { createMarkerTable } from "./markers.js";
import { createLogoFigure, createSiteTable } from "./motifs.js";
import { P_VALUE_COLUMNS, sortByPValue } from "./tests.js";
import { createTrendDetails } from "./trends.js";

const MAX_LINK_COUNT = 8;

export const selectionElement = createHtml("div", {
  id: "selection",
  class: "stack",
  tabindex: "-1",
});
/** The elements of each name that was selected, which keep their sort order and page count. */
const detailCache = new Map();
let selectedName;
let lastGrouping = groupings[0];

function createCorrelationFigure(tf, activity, mrna, profileState) {
  const correlation = getTable("tf_statistics").getRow(
    activities.rowNames.indexOf(tf),
  ).mrna_correlation;
  return createFigure({
    name: `activity_against_mrna_${tf}`,
    title: "Activity against mRNA",
    caption: [
      Number.isFinite(correlation) &&
        `Pearson r = ${formatNumber(correlation, 2)} over these ${SAMPLE_NOUN}s. `,
      "A TF that is controlled after transcription can change its activity while its mRNA stays level.",
    ],
    draw: (width) =>
      drawScatterPlot({
        width,
        height: 230,
        legend: getGroupLegend(profileState.grouping),
        x: { title: `${tf} mRNA` },
        y: { title: `${tf} activity` },
        points: activity.map((y, sample) => ({
          x: mrna[sample],
          y,
          color: getSampleColor(profileState.grouping, sample),
          tooltip: describeSample(profileState.grouping, sample),
        })),
      }),
  });
}

function createActivityFigures(tf) {
  const activity = activities?.findRow(tf);
  if (!activity) return null;
  if (activity.length === 1) {
    return createMetricList([
      { label: `activity in ${activities.columnNames[0]}`, value: activity[0], format: "number" },
    ]);
  }
  const mrna = matrices.get("tf_expression")?.findRow(tf);
  const profileState = { grouping: lastGrouping };
  const redrawFigures = () => {
    lastGrouping = profileState.grouping;
    for (const figure of figures) figure.redraw();
  };
  const profile = createFigure({
    name: `activity_${tf}`,
    title: mrna ? "Activity and mRNA" : "Activity",
    controls: createMenu(
      "Groups",
      groupings.map((option) => [option, option.name]),
      profileState,
      "grouping",
      redrawFigures,
    ),
    caption: [
      activity.length < report.sample_count
        ? `Points are ${activity.length} of the ${formatQuantity(report.sample_count, SAMPLE_NOUN)}.`
        : `Each point is a ${SAMPLE_NOUN}.`,
      groupings.length > 0 && " Lines are group means.",
      !mrna && matrices.has("tf_expression") && " This TF's own mRNA is not in the data.",
    ],
    draw: (width) => {
      const { grouping } = profileState;
      const panels = [
        { title: `${tf} activity`, values: activity, means: grouping?.activityMeans.findRow(tf) },
      ];
      if (mrna)
        panels.push({ title: `${tf} mRNA`, values: mrna, means: grouping?.mrnaMeans?.findRow(tf) });
      return drawProfile({ width, panels, grouping });
    },
  });
  const figures = [profile];
  if (mrna && activity.length > 2)
    figures.push(createCorrelationFigure(tf, activity, mrna, profileState));
  return figures.length > 1 ? createColumns(figures) : profile;
}

/** Renders the "; "-separated `nameList` as links. */
export function renderNameList(nameList) {
  const names = nameList.split("; ");
  return [
    names.slice(0, MAX_LINK_COUNT).map((name, index) => [index > 0 && ", ", createNameLink(name)]),
    names.length > MAX_LINK_COUNT && ` and ${names.length - MAX_LINK_COUNT} more`,
  ];
}

function createConfoundingNote(regulator) {
  const links = renderNameList(regulator.confounded_with);
  if (regulator.is_dominant)
    return createNote("These much smaller TFs cannot be told apart from it: ", links, ".");
  return createCallout(
    "warning",
    "This TF cannot be told apart from others",
    createHtml(
      "p",
      {},
      regulator.reason && `It ${regulator.reason}. `,
      "What is shown here may belong to ",
      links,
      ".",
    ),
  );
}

function createRegulatorSummary(regulator) {
  const statuses = report.edge_counts ? ["kept", "added", "removed"] : [];
  return [
    createMetricList([
      { label: "targets", value: regulator.targets },
      ...statuses.map((status) => ({ label: status, value: regulator[status] })),
      { label: "adjusted p of its regulon", value: regulator.adjusted_p_value, format: "number" },
      { label: "prior support", value: regulator.prior_support, format: "percent" },
      { label: "variance explained", value: regulator.variance_explained, format: "percent" },
    ]),
    regulator.sign_note && createNote(renderMessage(regulator.sign_note)),
    regulator.is_confounded && createConfoundingNote(regulator),
  ];
}

function createDroppedCallouts(name) {
  return getTable("dropped")
    .findRows("name", name)
    .filter((row) => row.kind === "gene" || row.kind === "tf")
    .map((row) =>
      createCallout(
        "warning",
        `Left out as a ${KIND_LABELS[row.kind]}`,
        createHtml("p", {}, renderMessage(capitalizeText(row.reason))),
      ),
    );
}

function createNoRegulatorNote() {
  return createHtml(
    "p",
    {},
    isTruncated("edges")
      ? "This page lists no regulator for this gene, but it holds only part of the edges: see edges.tsv."
      : "The network has no regulator for this gene.",
  );
}

function createDetails(name) {
  const kind = nameKinds.get(name);
  if (!kind) return [createCallout("warning", `There is no TF or gene named ${name} in this run`)];
  const incoming = getTable("edges").findRows("target", name);
  const graph = kind === "tf" && createNeighborhoodFigure(name);
  const targetTable = createEdgeTable(
    `Targets of ${name}`,
    "target",
    getTable("edges").findRows("source", name),
    15,
  );
  return [
    createHtml(
      "h3",
      { class: "name" },
      name,
      " ",
      createHtml("span", { class: "muted small" }, KIND_LABELS[kind]),
    ),
    createDroppedCallouts(name),
    regulators.has(name) && createRegulatorSummary(regulators.get(name)),
    createTrendDetails(name),
    createActivityFigures(name),
    createLogoFigure(name),
    graph && targetTable
      ? createHtml("div", { class: "columns" }, targetTable, graph)
      : [targetTable, graph],
    createRemovedTable(name, "target"),
    createEvidenceTable(name, incoming),
    createEdgeTable(`Regulators of ${name}`, "source", incoming),
    kind === "gene" && incoming.length === 0 && tables.has("edges") && createNoRegulatorNote(),
    createRemovedTable(name, "source"),
    createSiteTable(name, "source"),
    createSiteTable(name, "target"),
    createMarkerTable(name),
    createDifferenceTables(name),
  ];
}

export const getSelectedName = () => selectedName;

export function selectName(name) {
  if (name === selectedName) return;
  selectedName = name;
  if (!detailCache.has(name)) detailCache.set(name, createDetails(name));
  replaceContent(selectionElement, detailCache.get(name));
  redrawStaleFigures();
}

function createRegulatorTable() {
  const changeColumns = [
    defineCountColumn("prior_targets", "In the prior"),
    defineCountColumn("kept", "Kept"),
    defineCountColumn("added", "Added"),
  ];
  const columns = [
    defineNameColumn("tf", "TF"),
    defineCountColumn("targets", "Targets"),
    ...(report.edge_counts ? changeColumns : []),
    ...P_VALUE_COLUMNS,
    defineNumberColumn("prior_support", "Prior support", formatPercent),
    defineNumberColumn("variance_explained", "Variance explained", formatPercent),
    defineTextColumn("sign_from", "Sign from", (text) =>
      createHtml("span", { class: "phrase" }, text),
    ),
  ];
  const rows = sortByPValue(sortDescending([...regulators.values()], (row) => row.targets));
  return createSubsection("All TFs", createTable("All TFs", columns, rows));
}

export function createExplorerSection() {
  if (!report.initial_tf) return null;
  selectName(report.initial_tf);
  return createStack(
    createNote(
      "Search for any TF or gene at the top of the page (the / key takes you there), or click a name.",
    ),
    selectionElement,
    regulators.size > 0 && createRegulatorTable(),
  );
}
