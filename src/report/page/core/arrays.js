// Array helpers for layout. Missing values are NaN.

export const makeIndexRange = (count) => Array.from({ length: count }, (_, index) => index);

export const clampValue = (value, min, max) => Math.max(min, Math.min(max, value));

/** Returns [min, max] of the finite `values`, or [0, 1] if there is none. */
export function getExtent(values) {
  const finiteValues = Array.from(values).filter(Number.isFinite);
  if (finiteValues.length === 0) return [0, 1];
  return [
    finiteValues.reduce((min, value) => Math.min(min, value)),
    finiteValues.reduce((max, value) => Math.max(max, value)),
  ];
}

/** Returns a stably sorted copy of `items`, by descending `getKey(item)`, missing keys last. */
export function sortDescending(items, getKey) {
  return items
    .map((item) => [getKey(item), item])
    .map(([key, item]) => [Number.isFinite(key) ? key : -Number.MAX_VALUE, item])
    .sort((first, second) => second[0] - first[0])
    .map(([, item]) => item);
}
