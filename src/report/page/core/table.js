// A sortable, paginated table that can be copied and downloaded.

import {
  createButton,
  createHtml,
  createNameLink,
  createTightStack,
  replaceContent,
} from "./dom.js";
import { createCopyButton, downloadText, formatTsv } from "./export.js";
import { formatCount, formatNumber, MISSING_TEXT } from "./format.js";

const COLLATOR = new Intl.Collator("en", { numeric: true });
/** A table with at most this many rows beyond its first page is not paginated. */
const PAGE_TOLERANCE = 3;
const MIN_PAGE_INCREMENT = 50;

/** A column reads `row[key]`, and `render` converts the value to text or an element. */
export const defineTextColumn = (key, label, render = (text) => text) => ({ key, label, render });
export const defineNameColumn = (key, label) => defineTextColumn(key, label, createNameLink);

export function defineNumberColumn(key, label, format = formatNumber) {
  const render = (value) => (Number.isFinite(value) ? format(value) : MISSING_TEXT);
  return { key, label, isNumeric: true, render };
}

export const defineCountColumn = (key, label) => defineNumberColumn(key, label, formatCount);

const isPresent = (value) => (typeof value === "string" ? value !== "" : Number.isFinite(value));

/** Rows with a missing value come last in either direction. */
function sortRows(rows, { key, isNumeric }, isDescending) {
  const compareValues = isNumeric ? (first, second) => first - second : COLLATOR.compare;
  const direction = isDescending ? -1 : 1;
  return [
    ...rows
      .filter((row) => isPresent(row[key]))
      .sort((first, second) => direction * compareValues(first[key], second[key])),
    ...rows.filter((row) => !isPresent(row[key])),
  ];
}

/**
 * Entries of `columnDefinitions` that are falsy, or have no value in any row, are omitted. With
 * `wrapsRows`, a narrow screen shows each row as a block, so that no column is off screen.
 */
export function createTable(
  label,
  columnDefinitions,
  rows,
  { pageSize = 10, wrapsRows = false } = {},
) {
  const columns = columnDefinitions.filter(
    (column) => column && rows.some((row) => isPresent(row[column.key])),
  );
  const getCellClass = (column) => (column.isNumeric ? "number" : undefined);
  const state = {
    sortIndex: -1,
    isDescending: false,
    rowLimit: rows.length <= pageSize + PAGE_TOLERANCE ? rows.length : pageSize,
  };

  const body = createHtml("tbody");
  const status = createHtml("span", { class: "muted small", role: "status" });
  const moreButton = createButton("Show more", () => {
    state.rowLimit += Math.max(MIN_PAGE_INCREMENT, state.rowLimit);
    renderRows();
  });
  const headers = columns.map((column, index) =>
    createHtml(
      "th",
      { scope: "col", class: getCellClass(column) },
      createHtml("button", { type: "button", click: () => sortByColumn(index) }, column.label),
    ),
  );

  function sortByColumn(index) {
    state.isDescending =
      index === state.sortIndex ? !state.isDescending : Boolean(columns[index].isNumeric);
    state.sortIndex = index;
    renderRows();
  }

  function getSortedRows() {
    return state.sortIndex < 0
      ? rows
      : sortRows(rows, columns[state.sortIndex], state.isDescending);
  }

  function renderRow(row) {
    return createHtml(
      "tr",
      { class: row.is_significant ? "significant" : undefined },
      columns.map((column) =>
        createHtml(
          "td",
          { class: getCellClass(column), "data-label": column.label },
          column.render(row[column.key] ?? "", row),
        ),
      ),
    );
  }

  function renderRows() {
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[state.sortIndex]?.setAttribute(
      "aria-sort",
      state.isDescending ? "descending" : "ascending",
    );
    const visibleRows = getSortedRows().slice(0, state.rowLimit);
    replaceContent(body, visibleRows.map(renderRow));
    status.textContent = `${formatCount(visibleRows.length)} of ${formatCount(rows.length)}`;
    moreButton.hidden = state.rowLimit >= rows.length;
    status.hidden = rows.length <= pageSize + PAGE_TOLERANCE;
  }

  renderRows();
  const head = createHtml("thead", {}, createHtml("tr", {}, headers));
  const table = createHtml(
    "table",
    { "aria-label": label, class: wrapsRows ? "wrapping" : undefined },
    head,
    body,
  );
  const formatAllRows = () => formatTsv(columns, getSortedRows());
  const downloadRows = () =>
    downloadText(formatAllRows(), label, "tsv", "text/tab-separated-values");
  return createTightStack(
    createHtml("div", { class: "scroller" }, table),
    createHtml(
      "div",
      { class: "toolbar" },
      status,
      moreButton,
      createCopyButton(label, formatAllRows),
      createButton("Download TSV", downloadRows, `Download TSV: ${label}`),
    ),
  );
}
