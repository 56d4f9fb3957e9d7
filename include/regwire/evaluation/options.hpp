#pragma once

namespace regwire {

/// The sort key of an edge list: its scores, its row order, or none (all edges are tied).
enum class RankBy { score, rows, none };

/// The genes that a gold standard's TFs are paired with: its targets, or its targets and TFs.
enum class GoldGenes { targets, genes };

}  // namespace regwire
