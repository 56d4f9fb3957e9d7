// Formats numbers and identifiers for display.

const COUNT_FORMAT = new Intl.NumberFormat("en-US");
const PERCENT_FORMAT = new Intl.NumberFormat("en-US", {
  style: "percent",
  maximumSignificantDigits: 2,
});
const TICK_FORMAT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 10 });

export const MISSING_TEXT = "–";

export const formatCount = (count) => COUNT_FORMAT.format(count);

/** Two significant digits; below 1%, one decimal. */
export function formatPercent(fraction) {
  const rounded = Math.abs(fraction) < 0.01 ? Math.round(fraction * 1000) / 1000 || 0 : fraction;
  return PERCENT_FORMAT.format(rounded);
}

/** About three significant digits. `decimalCount` applies to magnitudes below 1. */
export function formatNumber(value, decimalCount = 3) {
  if (!Number.isFinite(value)) return MISSING_TEXT;
  const magnitude = Math.abs(value);
  if (magnitude === 0) return "0";
  if (magnitude < 0.001 || magnitude >= 1e9) return value.toExponential(1);
  if (magnitude >= 1000) return formatCount(Math.round(value));
  if (magnitude >= 100) return value.toFixed(0);
  if (magnitude >= 10) return value.toFixed(1);
  return value.toFixed(magnitude >= 1 ? 2 : decimalCount);
}

/** Formats an axis tick, with a typographic minus sign. */
export function formatTick(value) {
  const isTiny = value !== 0 && Math.abs(value) < 1e-4;
  const text = isTiny
    ? Number(value.toPrecision(3)).toExponential()
    : TICK_FORMAT.format(value || 0);
  return text.replaceAll("-", "−");
}

/** "1 gene", "1,200 genes". */
export function formatQuantity(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export const capitalizeText = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Converts a snake_case column name to a heading. */
export function formatColumnName(name) {
  return capitalizeText(name.replaceAll("_", " ").replace(/\btf/g, "TF")).replace(/mrna/gi, "mRNA");
}
