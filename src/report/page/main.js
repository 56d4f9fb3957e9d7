// Entry point: renders the sections and follows the URL fragment.

import { nameKinds, report } from "./core/data.js";
import { createHtml, getNameHash } from "./core/dom.js";
import { createSearchBox } from "./core/search.js";
import { hideTooltip, redrawStaleFigures, showTooltip } from "./figures/figure.js";
import { navigateToHash, startNavigation } from "./navigation.js";
import { createActivitiesSection } from "./sections/activities.js";
import { createComparisonSection } from "./sections/comparison.js";
import { createCurvesSection } from "./sections/curves.js";
import { createDiagnosticsSection } from "./sections/diagnostics.js";
import { createExplorerSection } from "./sections/explorer.js";
import { createMarkersSection } from "./sections/markers.js";
import { createMethodsSection } from "./sections/methods.js";
import { createOverviewSection } from "./sections/overview.js";
import { createPredictionsSection } from "./sections/predictions.js";
import { createTablesSection } from "./sections/tables.js";
import { createTrendsSection } from "./sections/trends.js";

/** A section's factory returns a falsy value if the report lacks the section's data. */
const SECTIONS = [
  ["overview", "Overview", createOverviewSection],
  ["curves", "Curves", createCurvesSection],
  ["markers", "Markers", createMarkersSection],
  ["trends", "Trends", createTrendsSection],
  ["differences", "Differences", createComparisonSection],
  ["predictions", "Predictions", createPredictionsSection],
  ["tables", "Tables", createTablesSection],
  ["activities", "Activities", createActivitiesSection],
  ["explore", "TFs and genes", createExplorerSection],
  ["trust", "Trust", createDiagnosticsSection],
  ["methods", "Methods", createMethodsSection],
];

document.title = `${report.title} · regwire`;
for (const [id, title, createContent] of SECTIONS) {
  const content = createContent();
  if (!content) continue;
  const heading = id !== "overview" && createHtml("h2", {}, title);
  document
    .querySelector("main")
    .append(createHtml("section", { id, tabindex: "-1" }, heading, content));
  document.getElementById("contents").append(createHtml("a", { href: `#${id}` }, title));
}
if (nameKinds.size > 0) {
  document
    .querySelector(".bar")
    .append(createSearchBox((name) => navigateToHash(getNameHash(name))));
}
redrawStaleFigures();
startNavigation();

addEventListener("resize", redrawStaleFigures);
document.addEventListener("pointermove", showTooltip);
document.addEventListener("scroll", hideTooltip);
