// Decodes the data that page_data.cpp embeds in the page.

import { makeIndexRange } from "./arrays.js";

const [runRecord, content, base64] = JSON.parse(document.getElementById("data").textContent);

function decodeBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes.buffer;
}

const buffer = decodeBase64(base64);

function viewArray({ type, start, length }) {
  return new globalThis[`${type}Array`](buffer, start, length);
}

class DataTable {
  constructor(encodedColumns = []) {
    this.columns = new Map(
      encodedColumns.map((column) => [
        column.name,
        { levels: column.levels, values: viewArray(column) },
      ]),
    );
    this.rowCount = encodedColumns[0]?.length ?? 0;
  }

  hasColumn(name) {
    return this.columns.has(name);
  }

  getNumbers(name) {
    return Array.from(this.columns.get(name)?.values ?? []);
  }

  getLevels(name) {
    return this.columns.get(name)?.levels ?? [];
  }

  getRow(index) {
    const row = {};
    for (const [name, { levels, values }] of this.columns) {
      row[name] = levels ? levels[values[index]] : values[index];
    }
    return row;
  }

  getRows() {
    return makeIndexRange(this.rowCount).map((index) => this.getRow(index));
  }

  /** Returns the rows in which the text column `name` equals one of `texts`. */
  findRows(name, ...texts) {
    const isMatch = this.getLevels(name).map((level) => texts.includes(level));
    const rows = [];
    this.columns.get(name)?.values.forEach((code, index) => {
      if (isMatch[code]) rows.push(this.getRow(index));
    });
    return rows;
  }
}

/** A matrix whose rows are quantized to 16 bits: value = offset + code * step. */
class DataMatrix {
  static MISSING_CODE = 65535;

  constructor(encoded) {
    this.rowNames = encoded.rows;
    this.columnNames = encoded.columns;
    this.offsets = viewArray(encoded.offsets);
    this.steps = viewArray(encoded.steps);
    this.codes = viewArray(encoded.codes);
  }

  getRow(index) {
    const columnCount = this.columnNames.length;
    return Array.from(
      this.codes.subarray(index * columnCount, (index + 1) * columnCount),
      (code) =>
        code === DataMatrix.MISSING_CODE ? NaN : this.offsets[index] + code * this.steps[index],
    );
  }

  findRow(name) {
    const index = this.rowNames.indexOf(name);
    return index < 0 ? null : this.getRow(index);
  }
}

function decodeEntries(entries, Decoder) {
  return new Map(Object.entries(entries).map(([name, encoded]) => [name, new Decoder(encoded)]));
}

/** The content of run.json, without directory names and timings. */
export const record = runRecord;
export const settings = record.settings ?? {};
/** The fields of `ReportData` in report_data.hpp. */
export const report = content;
export const tables = decodeEntries(content.tables, DataTable);
export const matrices = decodeEntries(content.matrices, DataMatrix);

/** Returns an empty table if the report has none named `name`. */
export const getTable = (name) => tables.get(name) ?? new DataTable();
export const isTruncated = (name) => report.truncated_tables.includes(name);

export const SAMPLE_NOUN = report.sample_noun;
export const activities = matrices.get("activities");
export const regulators = new Map(
  getTable("regulators")
    .getRows()
    .map((row) => [row.tf, row]),
);

/** `sampleGroups` holds a group index for each embedded sample, or -1. */
export const groupings = report.groupings.map(({ name, groups, sample_groups }, index) => ({
  index,
  name,
  groups,
  sampleGroups: sample_groups,
  activityMeans: matrices.get(`activity_means/${name}`),
  mrnaMeans: matrices.get(`mrna_means/${name}`),
}));

function collectNameKinds() {
  const kinds = new Map();
  const addNames = (names, kind) => {
    for (const name of names) if (!kinds.has(name)) kinds.set(name, kind);
  };
  addNames(regulators.keys(), "tf");
  addNames(activities?.rowNames ?? [], "tf");
  for (const table of ["tf_differences", "tf_trends"])
    addNames(getTable(table).getLevels("tf"), "tf");
  addNames(getTable("edges").getLevels("source"), "tf");
  for (const table of ["edges", "removed", "edge_differences"]) {
    addNames(getTable(table).getLevels("target"), "gene");
  }
  if (kinds.size > 0) {
    addNames(
      getTable("dropped")
        .findRows("kind", "gene", "tf")
        .map((row) => row.name),
      "dropped",
    );
  }
  return kinds;
}

/** Maps each name in the report to a key of `KIND_LABELS`. TFs come first. */
export const nameKinds = collectNameKinds();
export const KIND_LABELS = { tf: "TF", gene: "gene", dropped: "left out" };

/** Returns the name that equals `text`, exactly if there is one and else ignoring case. */
export function findName(text) {
  if (nameKinds.has(text)) return text;
  return [...nameKinds.keys()].find((name) => name.toLowerCase() === text.toLowerCase());
}
