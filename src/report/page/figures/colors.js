// Colours. The data colours come from palette.cpp, which regwire.pl uses too.

import { clampValue, makeIndexRange } from "../core/arrays.js";
import { groupings, report } from "../core/data.js";

export const TEXT_COLOR = "#1c2430";
export const MUTED_COLOR = "#566070";
export const GRID_COLOR = "#e6e9ed";

/** Keys: primary, secondary, neutral, up, down, kept, added, removed, A, C, G, T. */
export const COLORS = report.palette.colors;
export const GROUP_COLORS = report.palette.groups;

/** Each grouping continues the palette after the previous one, so that their colours differ. */
export function getGroupColor(grouping, groupIndex) {
  if (groupIndex < 0) return COLORS.neutral;
  const offset = groupings
    .slice(0, grouping.index)
    .reduce((total, { groups }) => total + groups.length, 0);
  return GROUP_COLORS[(offset + groupIndex) % GROUP_COLORS.length];
}

/** Interpolates the hexadecimal colours `stops` linearly in RGB. */
function interpolateColors(stops) {
  const shadeCount = 41;
  const parseChannel = (color, channel) =>
    Number.parseInt(color.slice(1 + 2 * channel, 3 + 2 * channel), 16);
  return makeIndexRange(shadeCount).map((index) => {
    const coordinate = (index / (shadeCount - 1)) * (stops.length - 1);
    const stopIndex = Math.min(Math.floor(coordinate), stops.length - 2);
    const channels = [0, 1, 2].map((channel) => {
      const from = parseChannel(stops[stopIndex], channel);
      const to = parseChannel(stops[stopIndex + 1], channel);
      return Math.round(from + (to - from) * (coordinate - stopIndex))
        .toString(16)
        .padStart(2, "0");
    });
    return `#${channels.join("")}`;
  });
}

export const DIVERGING_SHADES = interpolateColors(report.palette.diverging);
export const SEQUENTIAL_SHADES = interpolateColors(report.palette.sequential);

/** Maps `value` to one of `shades`, which span `range`. */
export function getShade({ shades, range: [min, max] }, value) {
  if (!Number.isFinite(value)) return COLORS.neutral;
  return shades[Math.round(clampValue((value - min) / (max - min), 0, 1) * (shades.length - 1))];
}
