// Links within the page. Each history entry restores its selected name and its scroll offset.

import { findName } from "./core/data.js";
import { getSelectedName, selectionElement, selectName } from "./sections/explorer.js";

/** The {name, scrollY} with which each history entry was left, by the id in its state. */
const savedViews = new Map();
let currentEntryId;

function saveView() {
  savedViews.set(currentEntryId, { name: getSelectedName(), scrollY });
}

/** Gives the current history entry an id, and shows what its fragment names. */
function enterNewEntry() {
  // Unique across reloads, which keep the history but not `savedViews`.
  currentEntryId = performance.timeOrigin + performance.now() + savedViews.size;
  history.replaceState(currentEntryId, "");
  const fragment = location.hash.slice(1);
  // URLSearchParams would decode "+" as a space.
  const name = new URLSearchParams(fragment.replaceAll("+", "%2B")).get("name");
  if (name !== null) selectName(findName(name) ?? name);
  const target = name === null ? document.getElementById(fragment) : selectionElement;
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

export function navigateToHash(hash) {
  saveView();
  if (location.hash !== hash) history.pushState(null, "", hash);
  enterNewEntry();
}

function handlePopState({ state: entryId }) {
  saveView();
  const view = savedViews.get(entryId);
  if (!view) {
    enterNewEntry();
    return;
  }
  currentEntryId = entryId;
  if (view.name) selectName(view.name);
  scrollTo(0, view.scrollY);
}

function handleClick(event) {
  const hash = event.target.closest("a[href^='#']")?.getAttribute("href");
  if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  navigateToHash(hash);
}

export function startNavigation() {
  // The browser would restore the scroll offset before the selection has its height.
  history.scrollRestoration = "manual";
  addEventListener("popstate", handlePopState);
  document.addEventListener("click", handleClick);
  enterNewEntry();
}
