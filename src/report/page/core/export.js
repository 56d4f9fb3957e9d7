// Copies and downloads text.

import { createButton, createHtml } from "./dom.js";

const FEEDBACK_DURATION_MS = 2000;
/** About the precision of a single-precision value, which most columns have. */
const EXPORT_DIGIT_COUNT = 7;

/** Starts a download of `text`. Characters of `baseName` but letters and digits become "_". */
export function downloadText(text, baseName, extension, mediaType) {
  const revokeDelayMs = 60_000;
  const href = URL.createObjectURL(new Blob([text], { type: mediaType }));
  const download = `${baseName.replace(/[^\p{L}\p{N}]+/gu, "_")}.${extension}`;
  createHtml("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), revokeDelayMs);
}

/** Creates a button that copies `getText()` to the clipboard. `subject` names it for screen readers. */
export function createCopyButton(subject, getText) {
  const button = createButton("Copy", copyText, `Copy: ${subject}`);
  async function copyText() {
    try {
      await navigator.clipboard.writeText(getText());
      button.textContent = "Copied";
    } catch {
      button.textContent = "The browser blocked copying";
    }
    setTimeout(() => button.replaceChildren("Copy"), FEEDBACK_DURATION_MS);
  }
  return button;
}

function formatNumberField(value) {
  if (!Number.isFinite(value)) return "NA";
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(EXPORT_DIGIT_COUNT)));
}

/** Text that a spreadsheet would evaluate as a formula gets a leading apostrophe. */
function formatTextField(text = "") {
  const literal = /^\s*[=+\-@]./s.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(literal) ? `"${literal.replaceAll('"', '""')}"` : literal;
}

/** Formats `rows` as tab-separated text with a header. `columns` holds {key, label, isNumeric}. */
export function formatTsv(columns, rows) {
  const formatRow = (row) =>
    columns.map(({ key, isNumeric }) =>
      isNumeric ? formatNumberField(row[key]) : formatTextField(row[key]),
    );
  return [columns.map(({ label }) => formatTextField(label)), ...rows.map(formatRow)]
    .map((fields) => `${fields.join("\t")}\n`)
    .join("");
}
