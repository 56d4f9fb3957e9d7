#pragma once

#include "regwire/io/network.hpp"

namespace regwire {

// These convert named networks to the sparse patterns of regwire/methods/coregulation.hpp. Names
// outside `genes` are ignored.

/// Genes x the sources of `network`.
[[nodiscard]] SparseMatrix build_regulator_sets(const Network& network, const Names& genes);

/// Genes x terms. The genes may be either the sources or the targets of `annotations`.
[[nodiscard]] SparseMatrix build_term_sets(Network annotations, const Names& genes);

/// Genes x genes, strictly upper triangular: the undirected graph of `links`.
[[nodiscard]] SparseMatrix build_gene_links(const Network& links, const Names& genes);

}  // namespace regwire
