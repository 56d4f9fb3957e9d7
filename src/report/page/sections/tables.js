// The tables that have no section of their own, with all their columns.

import { getTable, report } from "../core/data.js";
import { createNote, createStack, createSubsection, renderMessage } from "../core/dom.js";
import { formatColumnName } from "../core/format.js";
import {
  createTable,
  defineCountColumn,
  defineNameColumn,
  defineNumberColumn,
} from "../core/table.js";
import { P_VALUE_COLUMNS } from "./tests.js";

function defineColumn([name, { levels, values }]) {
  const standardColumn = P_VALUE_COLUMNS.find(({ key }) => key === name);
  if (standardColumn) return standardColumn;
  if (levels) return defineNameColumn(name, formatColumnName(name));
  return (values instanceof Int32Array ? defineCountColumn : defineNumberColumn)(
    name,
    formatColumnName(name),
  );
}

function createListedTable({ name, title, note }) {
  const table = getTable(name);
  return createSubsection(
    title,
    createNote(renderMessage(note)),
    createTable(title, [...table.columns].map(defineColumn), table.getRows()),
  );
}

export function createTablesSection() {
  return (
    report.listed_tables.length > 0 && createStack(report.listed_tables.map(createListedTable))
  );
}
