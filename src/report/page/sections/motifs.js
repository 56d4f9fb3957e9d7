// A TF's sequence logo, and the motif sites behind the edges of `prior`.

import { getTable } from "../core/data.js";
import { createSubsection, createSvg } from "../core/dom.js";
import {
  createTable,
  defineNameColumn,
  defineNumberColumn,
  defineTextColumn,
} from "../core/table.js";
import { drawPlot } from "../figures/axes.js";
import { COLORS } from "../figures/colors.js";
import { createFigure } from "../figures/figure.js";
import { formatPoint, measureText } from "../figures/shapes.js";
import { createTruncationNote } from "./edges.js";

const BASES = ["A", "C", "G", "T"];
/** The height of Arial's capitals at the figures' font size. */
const CAPITAL_HEIGHT = 8.6;
const MAX_LETTER_WIDTH = 30;

/** Stacks the bases of one position, the commonest on top, to the height `row.bits`. */
function drawLetterStack(row, { x, y }) {
  let bottom = 0;
  return BASES.toSorted((first, second) => row[first] - row[second]).map((base) => {
    const baseline = y(bottom);
    bottom += row[base] * row.bits;
    const height = baseline - y(bottom);
    const scale = formatPoint((x(1) - x(0)) / measureText(base), height / CAPITAL_HEIGHT);
    const transform = `translate(${formatPoint(x(row.position), baseline)}) scale(${scale})`;
    return (
      height >= 0.5 &&
      createSvg("text", { transform, fill: COLORS[base], "text-anchor": "middle" }, base)
    );
  });
}

export function createLogoFigure(tf) {
  const rows = getTable("motifs").findRows("tf", tf);
  if (rows.length === 0) return null;
  const axes = {
    x: { title: "Position", range: [0.5, rows.length + 0.5], isInteger: true, isTight: true },
    y: { title: "Bits", range: [0, 2] },
  };
  const maxWidth = 60 + rows.length * MAX_LETTER_WIDTH;
  return createFigure({
    name: `motif_${tf}`,
    title: `Motif ${rows[0].motif}`,
    draw: (width) =>
      drawPlot({ width: Math.min(width, maxWidth), height: 90, ...axes }, (area) =>
        rows.map((row) => drawLetterStack(row, area)),
      ),
  });
}

/** Lists the sites whose column `endpoint` ("source" or "target") equals `name`. */
export function createSiteTable(name, endpoint) {
  const rows = getTable("sites").findRows(endpoint, name);
  const columns = [
    defineNameColumn("source", "TF"),
    defineNameColumn("target", "Gene"),
    defineTextColumn("motif", "Motif"),
    defineTextColumn("chromosome", "Chromosome"),
    defineNumberColumn("start", "Start", String),
    defineNumberColumn("end", "End", String),
    defineTextColumn("strand", "Strand"),
    defineNumberColumn("p_value", "p of the site"),
  ];
  const title = `Best motif sites ${endpoint === "source" ? "of" : "near"} ${name}`;
  return (
    rows.length > 0 &&
    createSubsection(title, createTable(title, columns, rows), createTruncationNote("sites"))
  );
}
