// The methods paragraph with its references, the settings and the input files.

import { getTable, record, settings } from "../core/data.js";
import {
  createDisclosure,
  createHtml,
  createList,
  createStack,
  createSubsection,
  createTightStack,
} from "../core/dom.js";
import { createCopyButton } from "../core/export.js";
import { createTable, defineTextColumn } from "../core/table.js";

function createSettingsTable() {
  const rows = Object.entries(settings)
    .map(([name, value]) => ({ name, value: [value ?? []].flat().join(", ") }))
    .filter(({ value }) => value !== "");
  const columns = [defineTextColumn("name", "Option"), defineTextColumn("value", "Value")];
  return createTable("Settings", columns, rows, { pageSize: Infinity });
}

function createInputTable() {
  const columns = [
    defineTextColumn("option", "Input"),
    defineTextColumn("file", "File"),
    defineTextColumn("checksum", "Checksum"),
  ];
  return createTable("Inputs", columns, getTable("inputs").getRows());
}

export function createMethodsSection() {
  const { text, references } = record.methods;
  return createStack(
    createTightStack(
      createHtml("p", { id: "methods-text" }, text),
      createHtml(
        "div",
        { class: "toolbar" },
        createCopyButton("Methods", () => text),
      ),
    ),
    references.length > 0 &&
      createSubsection(
        "Papers to cite",
        createHtml("div", { class: "small" }, createList(references)),
        createHtml(
          "div",
          { class: "toolbar" },
          createCopyButton("References", () => references.join("\n")),
        ),
      ),
    createTightStack(
      createDisclosure("All settings", createSettingsTable()),
      getTable("inputs").rowCount > 0 && createDisclosure("Input files", createInputTable()),
    ),
  );
}
