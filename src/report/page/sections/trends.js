// The TFs that change along a numeric column, from `compare --trend`.

import { getExtent } from "../core/arrays.js";
import { activities, getTable, SAMPLE_NOUN, settings } from "../core/data.js";
import { createShapeLink, createStack, createSubsection, createSvg } from "../core/dom.js";
import { formatNumber } from "../core/format.js";
import {
  createTable,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { drawPlot } from "../figures/axes.js";
import { COLORS, MUTED_COLOR } from "../figures/colors.js";
import { createFigure, createSwitchedView } from "../figures/figure.js";
import { createDrawing, drawPath, formatPoint } from "../figures/shapes.js";
import {
  createDotPlotFigure,
  describeSignificantCount,
  getDirectionColor,
  P_VALUE_COLUMNS,
  sortByPValue,
  TARGET_COLUMNS,
} from "./tests.js";

const MAX_PANEL_COUNT = 12;
const MIN_PANEL_WIDTH = 250;
const PANEL_GAP = 12;
const TREND_COLUMNS = [
  defineTextColumn("direction", "Direction"),
  defineNumberColumn("peak", "Peak"),
  defineNumberColumn("effect", "Effect"),
  ...P_VALUE_COLUMNS,
  ...TARGET_COLUMNS,
];
const CURVE_NOTE = `Points are ${SAMPLE_NOUN}s. A curve is red if it rises from its start, blue if it falls, and dark grey if it is not significant.`;

/** The {value, condition} of each embedded sample; `value` is NaN if the sample has none. */
export const sampleTrend = getTable("sample_trend")
  .getRows()
  .map(({ value, condition }) => ({ value: Number.parseFloat(value), condition }));

function findCurve({ tf, condition }) {
  return getTable("trend_curves")
    .findRows("tf", tf)
    .filter((row) => row.condition === condition)
    .map((row) => [row.value, row.activity]);
}

function drawTrendPanel(trend, title, width) {
  const curve = findCurve(trend);
  const points = (activities?.findRow(trend.tf) ?? [])
    .map((activity, sample) => [sampleTrend[sample].value, activity])
    .filter(
      ([value, activity], sample) =>
        Number.isFinite(value + activity) && sampleTrend[sample].condition === trend.condition,
    );
  const getRange = (dimension) => getExtent([...curve, ...points].map((point) => point[dimension]));
  const plotOptions = {
    width,
    height: 110,
    legend: [[`${title}, adjusted p ${formatNumber(trend.adjusted_p_value)}`]],
    x: { title: settings.trend, range: getRange(0), isTight: true },
    y: { title: "Activity", range: getRange(1) },
  };
  return drawPlot(plotOptions, ({ x, y }) => {
    const formatPixel = ([value, activity]) => formatPoint(x(value), y(activity));
    const pointStyle = { "stroke-width": points.length > 100 ? 3 : 6, "stroke-linecap": "round" };
    return [
      // One path of zero-length segments is far lighter than a circle per sample.
      points.length > 0 &&
        drawPath(
          points.map((point) => `M${formatPixel(point)}h0`).join(""),
          COLORS.neutral,
          pointStyle,
        ),
      curve.length > 0 &&
        drawPath(
          `M${curve.map(formatPixel).join("L")}`,
          trend.is_significant ? getDirectionColor(trend) : MUTED_COLOR,
          { "stroke-width": 2 },
        ),
    ];
  });
}

function drawTrendGrid(trends, getTitle, width) {
  const columnCount = Math.max(1, Math.floor(width / MIN_PANEL_WIDTH));
  const panelWidth = width / columnCount;
  const panels = trends.map((trend) =>
    drawTrendPanel(trend, getTitle(trend), panelWidth - PANEL_GAP),
  );
  const panelHeight = panels[0].height.baseVal.value + PANEL_GAP;
  const shapes = panels.map((panel, index) => {
    const offset = formatPoint(
      (index % columnCount) * panelWidth,
      Math.floor(index / columnCount) * panelHeight,
    );
    return createShapeLink(
      trends[index].tf,
      createSvg("g", { transform: `translate(${offset})` }, [...panel.childNodes]),
    );
  });
  return createDrawing(width, Math.ceil(panels.length / columnCount) * panelHeight, shapes);
}

function createStratumView(condition) {
  const rows = sortByPValue(getTable("tf_trends").findRows("condition", condition));
  const trends = rows.filter((row) => Number.isFinite(row.p_value)).slice(0, MAX_PANEL_COUNT);
  return [
    trends.length > 0 &&
      createFigure({
        name: "trends",
        title: `The clearest trends along ${settings.trend}${condition && ` in ${condition}`}`,
        caption: `${describeSignificantCount(condition, "change")} ${CURVE_NOTE}`,
        draw: (width) => drawTrendGrid(trends, (trend) => trend.tf, width),
      }),
    createTable("Trends", [defineNameColumn("tf", "TF"), ...TREND_COLUMNS], rows),
  ];
}

export function createTrendsSection() {
  const conditions = getTable("tf_trends").getLevels("condition");
  return (
    conditions.length > 0 &&
    createStack(
      createDotPlotFigure("Trends in each stratum", [["effect", "Effect"]]),
      createSwitchedView("Stratum", conditions, createStratumView),
    )
  );
}

/** Creates the curves and the table of the trends of `tf`. */
export function createTrendDetails(tf) {
  const rows = sortByPValue(getTable("tf_trends").findRows("tf", tf));
  const trends = rows.filter((row) => findCurve(row).length > 0).slice(0, MAX_PANEL_COUNT);
  const columns = [defineTextColumn("condition", "Stratum"), ...TREND_COLUMNS];
  return [
    trends.length > 0 &&
      createFigure({
        name: `trend_${tf}`,
        title: `Activity along ${settings.trend}`,
        caption: CURVE_NOTE,
        draw: (width) =>
          drawTrendGrid(
            trends,
            (trend) => trend.condition || tf,
            Math.min(width, trends.length * (2 * MIN_PANEL_WIDTH - 1)),
          ),
      }),
    rows.length > 0 && createSubsection("Its trend", createTable(`Trends of ${tf}`, columns, rows)),
  ];
}
