// The heat map of activities, or a bar chart for a single sample.

import { getExtent, makeIndexRange, sortDescending } from "../core/arrays.js";
import { activities, getTable, groupings, report, SAMPLE_NOUN, settings } from "../core/data.js";
import { createHtml, createMenu, createNote, createStack } from "../core/dom.js";
import { capitalizeText, formatCount, formatNumber, formatQuantity } from "../core/format.js";
import { createTable, defineNameColumn, defineNumberColumn } from "../core/table.js";
import { drawRowPlot } from "../figures/axes.js";
import { DIVERGING_SHADES, GROUP_COLORS } from "../figures/colors.js";
import { createFigure, createSwitchedView } from "../figures/figure.js";
import { drawHeatmap } from "../figures/heatmap.js";
import { getSampleColor, sortSamplesByGroup } from "../figures/profile.js";
import { drawBar, getGroupLegend } from "../figures/shapes.js";
import { DIRECTION_LEGEND, getDirectionColor, P_VALUE_COLUMNS } from "./tests.js";
import { sampleTrend } from "./trends.js";

const MAX_BAR_COUNT = 30;

const hasDistinctColors = (grouping) => grouping.groups.length <= GROUP_COLORS.length;

/** Returns the `HeatmapView` (report_data.hpp) that the controls select. */
function findView({ tfCount, ranking, grouping }) {
  return report.heatmap.views.find(
    (view) =>
      view.tf_count === tfCount &&
      view.ranking === ranking &&
      (view.grouping < 0 || view.grouping === grouping.index),
  );
}

function getColumnOrder({ columnMode, grouping }, layout) {
  const inputOrder = makeIndexRange(layout.columns.length);
  if (columnMode === "input") return inputOrder;
  if (columnMode === "trend")
    return sortDescending(inputOrder, (sample) => -sampleTrend[sample].value);
  return columnMode === "groups" ? sortSamplesByGroup(layout.columns, grouping) : layout.columns;
}

function drawActivityHeatmap(state, width) {
  const { grouping } = state;
  const showsMeans = state.columnMode === "means";
  const view = findView(state);
  const layout = showsMeans ? view.group_layouts[grouping.index] : view.sample_layout;
  const matrix = showsMeans ? grouping.activityMeans : activities;
  const columns = getColumnOrder(state, layout);
  const rows = layout.rows.map((tf) => {
    const { center, scale } = getTable("tf_statistics").getRow(tf);
    const values = matrix.getRow(tf);
    return {
      name: matrix.rowNames[tf],
      values: columns.map((column) => (values[column] - center) / scale),
    };
  });
  const annotatedGroupings = showsMeans
    ? []
    : groupings.filter((other) => other === grouping || hasDistinctColors(other));
  return drawHeatmap({
    width,
    rows,
    merges: layout.row_merges,
    columnLabels: columns.map((column) => matrix.columnNames[column]),
    axisTitle: showsMeans ? grouping.name : formatQuantity(columns.length, SAMPLE_NOUN),
    scale: {
      shades: DIVERGING_SHADES,
      range: [-layout.color_limit, layout.color_limit],
      title: report.heatmap.value_label,
    },
    annotations: annotatedGroupings.map((annotated) => ({
      name: annotated.name,
      cells: columns.map((sample) => ({
        color: getSampleColor(annotated, sample),
        group: annotated.groups[annotated.sampleGroups[sample]] ?? "none",
      })),
    })),
    legend: annotatedGroupings.flatMap(getGroupLegend),
  });
}

function getHeatmapCaption(state) {
  const tfCount = activities.rowNames.length;
  const embeddedCount = activities.columnNames.length;
  const allSamples = formatQuantity(report.sample_count, SAMPLE_NOUN);
  const showsMeans = state.columnMode === "means";
  return [
    state.tfCount < tfCount
      ? `The ${state.tfCount} of ${formatCount(tfCount)} TFs ${findView(state).criterion}.`
      : `All ${formatQuantity(tfCount, "TF")}.`,
    report.heatmap.is_standardized &&
      `Each TF is scaled to mean 0 and standard deviation 1 over all ${SAMPLE_NOUN}s.`,
    showsMeans && `Columns are means over all ${allSamples}.`,
    !showsMeans &&
      embeddedCount < report.sample_count &&
      `It draws ${embeddedCount} of the ${allSamples}, evenly spaced.`,
    state.columnMode === "groups" && "Columns are clustered, then sorted by group.",
    state.columnMode === "trend" && `Columns are sorted by ${settings.trend}.`,
    "Clustering is by average linkage on Pearson correlation. Click a name for that TF.",
  ]
    .filter(Boolean)
    .join(" ");
}

function createHeatmapFigure() {
  const [grouping] = groupings;
  const state = {
    grouping,
    tfCount: report.heatmap.default_tf_count,
    ranking: report.heatmap.views[0].ranking,
    columnMode: "clustered",
  };
  if (grouping) state.columnMode = hasDistinctColors(grouping) ? "groups" : "means";
  if (sampleTrend.length > 0) state.columnMode = "trend";

  const addMenu = (label, key, options) =>
    createMenu(label, options.filter(Boolean), state, key, () => figure.redraw());
  const tfCounts = [...new Set(report.heatmap.views.map((view) => view.tf_count))];
  const rankings = [...new Set(report.heatmap.views.map((view) => view.ranking))];
  const describeCount = (count) =>
    `${count === activities.rowNames.length ? "all " : ""}${formatQuantity(count, "TF")}`;
  const figure = createFigure({
    name: "activities",
    title: `TF activities across ${SAMPLE_NOUN}s`,
    controls: [
      addMenu(
        "Show",
        "tfCount",
        tfCounts.map((count) => [count, describeCount(count)]),
      ),
      tfCounts.length > 1 &&
        addMenu(
          "that",
          "ranking",
          rankings.map((ranking) => [ranking, ranking]),
        ),
      addMenu(`${capitalizeText(SAMPLE_NOUN)}s`, "columnMode", [
        grouping && ["groups", "by group"],
        grouping && ["means", "group means"],
        sampleTrend.length > 0 && ["trend", `by ${settings.trend}`],
        ["clustered", "clustered"],
        ["input", "as in the input"],
      ]),
      addMenu(
        "Groups",
        "grouping",
        groupings.map((option) => [option, option.name]),
      ),
    ],
    caption: () => getHeatmapCaption(state),
    draw: (width) => drawActivityHeatmap(state, width),
  });
  return figure;
}

function createSampleFigure(sample, rows) {
  const items = sortDescending(rows.slice(0, MAX_BAR_COUNT), (row) => row.activity);
  const plotOptions = {
    items,
    getName: (row) => row.tf,
    x: { title: "Activity", range: getExtent([0, ...items.map((row) => row.activity)]) },
    legend: getTable("sample_tests").hasColumn("is_significant") ? DIRECTION_LEGEND : [],
  };
  const drawRow = (row, x, y) =>
    drawBar(x(0), x(row.activity), y, getDirectionColor(row, row.activity), {
      tooltip: `${row.tf}: ${formatNumber(row.activity)}`,
    });
  return createFigure({
    name: activities.columnNames.length === 1 ? "activities" : `activities_${sample}`,
    title: `TF activities in ${sample}`,
    caption: `The ${items.length} of ${formatQuantity(rows.length, "TF")} whose activity is furthest from zero.`,
    draw: (width) => drawRowPlot({ width, ...plotOptions }, drawRow),
  });
}

function createSampleView(sample) {
  const estimatedRows = getTable("sample_tests")
    .findRows("sample", sample)
    .filter((row) => Number.isFinite(row.activity));
  const rows = sortDescending(estimatedRows, (row) => Math.abs(row.activity));
  const columns = [
    defineNameColumn("tf", "TF"),
    defineNumberColumn("activity", "Activity"),
    ...P_VALUE_COLUMNS,
  ];
  return createHtml(
    "div",
    { class: "columns" },
    createSampleFigure(sample, rows),
    createTable(`Activities in ${sample}`, columns, rows, { pageSize: 20 }),
  );
}

export function createActivitiesSection() {
  if (!activities) return null;
  const contrasts = getTable("sample_tests").getLevels("sample");
  return createStack(
    activities.columnNames.length > 1 && createHeatmapFigure(),
    contrasts.length > 0 && createSwitchedView("Column", contrasts, createSampleView),
    createNote(report.activity_note),
  );
}
