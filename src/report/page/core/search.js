// The search box for TFs and genes.

import { KIND_LABELS, nameKinds } from "./data.js";
import { createHtml, replaceContent } from "./dom.js";

const MAX_MATCH_COUNT = 10;

/** Order: exact match, then case-insensitive equality, prefix and substring matches. */
function findMatches(text) {
  const query = text.trim().toLowerCase();
  if (query === "") return [];
  const [exact, equal, prefixed, containing] = [[], [], [], []];
  for (const name of nameKinds.keys()) {
    const lowerCaseName = name.toLowerCase();
    if (name === text.trim()) exact.push(name);
    else if (lowerCaseName === query) equal.push(name);
    else if (lowerCaseName.startsWith(query)) prefixed.push(name);
    else if (lowerCaseName.includes(query)) containing.push(name);
  }
  return [...exact, ...equal, ...prefixed, ...containing].slice(0, MAX_MATCH_COUNT);
}

/** Calls `onSelect(name)` when a match is chosen. The "/" key focuses the box. */
export function createSearchBox(onSelect) {
  let matches = [];
  let activeIndex = 0;
  const list = createHtml("ul", {
    id: "matches",
    role: "listbox",
    "aria-label": "Matches",
    hidden: "",
  });
  const input = createHtml("input", {
    id: "search",
    type: "search",
    role: "combobox",
    placeholder: "Find a TF or gene",
    "aria-label": "Find a TF or gene",
    "aria-controls": "matches",
    "aria-autocomplete": "list",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
    input: () => {
      matches = findMatches(input.value);
      activeIndex = 0;
      renderMatches(input.value.trim() !== "");
    },
    blur: () => renderMatches(false),
    keydown: handleKey,
  });

  function handleKey(event) {
    if (matches.length === 0 || input.value === "") return;
    if (event.key === "Enter") selectMatch(matches[activeIndex]);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    activeIndex = (activeIndex + step + matches.length) % matches.length;
    renderMatches(true);
  }

  function selectMatch(name) {
    input.value = "";
    renderMatches(false);
    onSelect(name);
  }

  function renderMatch(name, index) {
    const attributes = {
      id: `match-${index}`,
      role: "option",
      "aria-selected": String(index === activeIndex),
      // The blur event would close the list before the click event.
      mousedown: (event) => event.preventDefault(),
      click: () => selectMatch(name),
    };
    return createHtml(
      "li",
      attributes,
      createHtml("span", {}, name),
      createHtml("span", { class: "muted small" }, KIND_LABELS[nameKinds.get(name)]),
    );
  }

  function renderMatches(isOpen) {
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", String(isOpen));
    input.setAttribute(
      "aria-activedescendant",
      isOpen && matches.length > 0 ? `match-${activeIndex}` : "",
    );
    if (!isOpen) return;
    replaceContent(
      list,
      matches.map(renderMatch),
      matches.length === 0 && createHtml("li", { class: "muted" }, "No such name in this run"),
    );
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    input.focus();
  });
  return createHtml("div", { class: "search", role: "search" }, input, list);
}
