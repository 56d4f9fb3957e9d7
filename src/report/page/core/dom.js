// Creates DOM elements. Strings become text nodes or attribute values, never markup.

import { nameKinds } from "./data.js";
import { formatCount, formatNumber, formatPercent } from "./format.js";

/** Replaces the children of `node`. Nested arrays are flattened, and falsy children skipped. */
export function replaceContent(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** A function in `attributes` is an event listener; `tooltip` is stored for `showTooltip`. */
function populateElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "tooltip") node.tooltip = value;
    else if (typeof value === "function") node.addEventListener(name, value);
    else if (typeof value === "number") node.setAttribute(name, Math.round(value * 100) / 100);
    else if (typeof value === "string") node.setAttribute(name, value);
  }
  return replaceContent(node, children);
}

export function createHtml(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

export function createSvg(tag, attributes = {}, ...children) {
  return populateElement(
    document.createElementNS("http://www.w3.org/2000/svg", tag),
    attributes,
    children,
  );
}

export const createStack = (...children) => createHtml("div", { class: "stack" }, children);
export const createTightStack = (...children) =>
  createHtml("div", { class: "stack tight" }, children);
export const createColumns = (...children) =>
  createHtml("div", { class: "columns even" }, children);
export const createNote = (...children) => createHtml("p", { class: "muted small" }, children);

export function createList(items) {
  return createHtml(
    "ul",
    {},
    items.map((item) => createHtml("li", {}, item)),
  );
}

export function createButton(label, click, accessibleName) {
  return createHtml(
    "button",
    { class: "button", type: "button", "aria-label": accessibleName, click },
    label,
  );
}

export function createSubsection(title, ...children) {
  return createTightStack(createHtml("h3", {}, title), children);
}

export function createDisclosure(title, ...children) {
  return createHtml("details", { class: "small" }, createHtml("summary", {}, title), children);
}

/** `severity` is "info" or "warning". */
export function createCallout(severity, title, ...children) {
  return createHtml("div", { class: `callout ${severity}` }, createHtml("h3", {}, title), children);
}

/** Renders the spans of `message` that are in backticks as code. */
export function renderMessage(message) {
  return message
    .split(/`([^`\n]+)`/)
    .map((span, index) => (index % 2 ? createHtml("code", {}, span) : span));
}

const METRIC_FORMATS = { count: formatCount, number: formatNumber, percent: formatPercent };

/** `metrics` holds {label, value, format}. Those without a finite value are skipped. */
export function createMetricList(metrics) {
  const items = metrics
    .filter(({ value }) => Number.isFinite(value))
    .map(({ label, value, format = "count" }) =>
      createHtml(
        "div",
        {},
        createHtml("dt", {}, label),
        createHtml("dd", {}, METRIC_FORMATS[format](value)),
      ),
    );
  return items.length > 0 && createHtml("dl", { class: "metrics" }, items);
}

/**
 * Creates a select element of [value, text] `options` that is bound to `state[key]`.
 * Returns null if there are fewer than two options.
 */
export function createMenu(label, options, state, key, onChange) {
  if (options.length < 2) return null;
  const change = () => {
    state[key] = options[select.selectedIndex][0];
    onChange();
  };
  const select = createHtml(
    "select",
    { change },
    options.map(([, text]) => createHtml("option", {}, text)),
  );
  select.selectedIndex = options.findIndex(([value]) => value === state[key]);
  return createHtml("label", {}, label, select);
}

export const getNameHash = (name) => `#name=${encodeURIComponent(name)}`;

/** A name that the report has no details of stays plain text. */
export function createNameLink(name) {
  return nameKinds.has(name) ? createHtml("a", { href: getNameHash(name) }, name) : name;
}

/** Not a tab stop, since the search box and the tables link to the same names. */
export function createShapeLink(name, ...shapes) {
  return nameKinds.has(name)
    ? createSvg("a", { href: getNameHash(name), tabindex: "-1" }, shapes)
    : shapes;
}
