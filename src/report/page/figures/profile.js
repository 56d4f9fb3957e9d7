// One TF across the samples: a panel per variable over a shared sample axis.

import { clampValue, getExtent, makeIndexRange } from "../core/arrays.js";
import { activities, SAMPLE_NOUN } from "../core/data.js";
import { capitalizeText, formatNumber } from "../core/format.js";
import { createAxis, drawLeftAxis, getLeftMargin } from "./axes.js";
import { COLORS, getGroupColor, MUTED_COLOR, TEXT_COLOR } from "./colors.js";
import { MIN_LABELED_COLUMN_WIDTH } from "./heatmap.js";
import {
  createDrawing,
  drawCircle,
  drawColumnNames,
  drawLegend,
  drawLine,
  drawText,
  getGroupLegend,
  truncateText,
} from "./shapes.js";

/** Sorts the sample indices `samples` stably by group, those without a group last. */
export function sortSamplesByGroup(samples, grouping) {
  if (!grouping) return samples;
  const getKey = (sample) =>
    grouping.sampleGroups[sample] < 0 ? grouping.groups.length : grouping.sampleGroups[sample];
  return samples.toSorted((first, second) => getKey(first) - getKey(second));
}

export function getSampleColor(grouping, sample) {
  return grouping ? getGroupColor(grouping, grouping.sampleGroups[sample]) : COLORS.primary;
}

export function describeSample(grouping, sample) {
  const group = grouping?.groups[grouping.sampleGroups[sample]];
  return activities.columnNames[sample] + (group ? ` (${group})` : "");
}

/** `panels` holds {title, values, means}, where `means` has a value per group. */
export function drawProfile({ width, panels, grouping }) {
  const samples = sortSamplesByGroup(makeIndexRange(activities.columnNames.length), grouping);
  const groups = samples.map((sample) => grouping?.sampleGroups[sample]);
  const panelHeight = panels.length === 1 ? 210 : 104;
  const panelGap = 30;
  const axes = panels.map(({ values, means }) =>
    createAxis({ range: getExtent([...values, ...(means ?? [])]) }, panelHeight * 1.8),
  );
  const left = Math.max(...axes.map(getLeftMargin));
  const right = width - 4;
  const step = (right - left) / samples.length;
  const getCenter = (column) => left + (column + 0.5) * step;
  const legendLayout = drawLegend(getGroupLegend(grouping), left, width);
  const getPanelBottom = (index) =>
    legendLayout.bottom + 10 + panelHeight + index * (panelHeight + panelGap);

  const drawPanel = ({ title, values, means }, index) => {
    const bottom = getPanelBottom(index);
    const y = axes[index].createScale(bottom, bottom - panelHeight);
    const drawSample = (sample, column) =>
      Number.isFinite(values[sample]) &&
      drawCircle(
        getCenter(column),
        y(values[sample]),
        clampValue(step, 1.8, 3.5),
        getSampleColor(grouping, sample),
        {
          tooltip: `${describeSample(grouping, sample)}\n${title}: ${formatNumber(values[sample])}`,
        },
      );
    const drawMean = (mean, group) => {
      if (!groups.includes(group) || !Number.isFinite(mean)) return null;
      const [start, end] = [groups.indexOf(group), groups.lastIndexOf(group) + 1];
      return drawLine(
        left + start * step + 1,
        y(mean),
        left + end * step - 1,
        y(mean),
        TEXT_COLOR,
        {
          "stroke-width": 1.5,
          tooltip: `Mean of ${grouping.groups[group]}: ${formatNumber(mean)}`,
        },
      );
    };
    return [
      drawLeftAxis(
        axes[index],
        y,
        left,
        right,
        bottom - panelHeight / 2,
        truncateText(title, panelHeight + 20),
      ),
      drawLine(left, bottom, right, bottom, MUTED_COLOR),
      samples.map(drawSample),
      means?.map(drawMean),
    ];
  };

  const bottom = getPanelBottom(panels.length - 1);
  const axisTitle = `${capitalizeText(SAMPLE_NOUN)}s, ${grouping ? "by group" : "in the order of the input"}`;
  const columnNames =
    step >= MIN_LABELED_COLUMN_WIDTH
      ? drawColumnNames(
          samples.map((sample) => activities.columnNames[sample]),
          getCenter,
          step,
          bottom + 2,
        )
      : {
          bottom: bottom + 26,
          shapes: drawText((left + right) / 2, bottom + 16, axisTitle, { anchor: "middle" }),
        };
  return createDrawing(
    width,
    columnNames.bottom,
    legendLayout.shapes,
    panels.map(drawPanel),
    columnNames.shapes,
  );
}
