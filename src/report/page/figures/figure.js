// The figure element: title, controls, caption, tooltips, redrawing and SVG export.

import { createButton, createHtml, createMenu, createStack, replaceContent } from "../core/dom.js";
import { downloadText } from "../core/export.js";

const MIN_DRAWING_WIDTH = 260;

function saveSvg(drawing, name) {
  const copy = drawing.cloneNode(true);
  for (const link of copy.querySelectorAll("a")) link.replaceWith(...link.childNodes);
  // XML cannot represent control characters.
  const text = new XMLSerializer()
    .serializeToString(copy)
    .replace(/[^\t\n\r\x20-\ufffd]/g, "\ufffd");
  downloadText(text, name, "svg", "image/svg+xml");
}

/** Shows the `tooltip` of the shape under the pointer: a string, or a function of the point. */
export function showTooltip(event) {
  const tooltip = document.getElementById("tooltip");
  let shape = event.target;
  while (shape && !shape.tooltip) shape = shape.parentNode;
  tooltip.hidden = !shape;
  if (!shape) return;
  const screenToDrawing = shape.ownerSVGElement.getScreenCTM().inverse();
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(screenToDrawing);
  tooltip.textContent = typeof shape.tooltip === "function" ? shape.tooltip(point) : shape.tooltip;
  tooltip.style.left = `${Math.min(event.clientX + 14, document.body.clientWidth - tooltip.offsetWidth - 4)}px`;
  tooltip.style.top = `${Math.min(event.clientY + 16, innerHeight - tooltip.offsetHeight - 4)}px`;
}

export function hideTooltip() {
  document.getElementById("tooltip").hidden = true;
}

/**
 * `draw(width)` returns the SVG element. `caption` may be a function, which is called on each
 * redraw. The returned element has a `redraw` method.
 */
export function createFigure({ name, title, caption, controls, draw }) {
  const container = createHtml("div", { class: "drawing" });
  const captionElement = createHtml("figcaption");
  const saveButton = createButton(
    "Save SVG",
    () => saveSvg(container.firstChild, name),
    `Save SVG: ${title}`,
  );
  const figure = createHtml(
    "figure",
    { "data-name": name },
    createHtml("div", { class: "heading" }, createHtml("h3", {}, title), saveButton),
    controls && createHtml("div", { class: "controls" }, controls),
    container,
    captionElement,
  );

  let drawnWidth = 0;
  figure.redraw = () => {
    drawnWidth = container.clientWidth;
    const drawing = draw(Math.max(drawnWidth, MIN_DRAWING_WIDTH));
    drawing.setAttribute("role", "img");
    drawing.setAttribute("aria-label", title);
    replaceContent(container, drawing);
    replaceContent(captionElement, typeof caption === "function" ? caption() : caption);
  };
  figure.isStale = () => container.clientWidth !== drawnWidth;
  return figure;
}

/** Draws the figures that are new, or whose width has changed. */
export function redrawStaleFigures() {
  for (const figure of document.querySelectorAll("figure")) if (figure.isStale()) figure.redraw();
}

/** Shows `createView(option)` under a menu of the strings `options`. */
export function createSwitchedView(label, options, createView) {
  const state = { option: options[0] };
  const view = createStack(createView(state.option));
  const menu = createMenu(
    label,
    options.map((option) => [option, option]),
    state,
    "option",
    () => {
      replaceContent(view, createView(state.option));
      redrawStaleFigures();
    },
  );
  return createStack(menu && createHtml("div", { class: "controls" }, menu), view);
}
