#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/genome/annotation.hpp"
#include "io/genome/motifs.hpp"
#include "preprocess/aliases.hpp"

namespace regwire {

/// The names of the annotated genes under one attribute. Rows with one name are one gene.
class GeneNames {
 public:
  /// A gene without `attribute` takes the first other name that it has.
  GeneNames(const Annotation& annotation, const std::string& attribute, const Aliases& aliases);

  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const std::string& attribute() const { return attribute_; }

  /// For each row of `Annotation::genes`, its index in `names()`, or -1 if it has no name.
  [[nodiscard]] const std::vector<int>& gene_of_row() const { return gene_of_row_; }

  /// The index of `name`, exactly or else by its unique normalised form; -1 if there is none.
  [[nodiscard]] int find(const std::string& name) const;

  /// The TFs that a motif or peak label names: each partner of "A::B". A label such as
  /// "AHR.H12CORE.0" is reduced to its first token that is a gene, or else to its first token.
  [[nodiscard]] Names resolve_tfs(const std::string& label) const;

 private:
  const Aliases* aliases_;
  std::string attribute_;
  Names names_;
  std::vector<int> gene_of_row_;
  std::unordered_map<std::string, int> normalised_indices_;
};

/// The names under `attribute` or, if it is empty, under the one that matches most of `tf_labels`.
/// @throws UsageError if no gene has `attribute`
[[nodiscard]] GeneNames choose_gene_names(const Annotation& annotation,
                                          const std::string& attribute, const Names& tf_labels,
                                          const Aliases& aliases);

/// Each motif's TF labels: from `motif_map` if it is set, and otherwise its own name.
[[nodiscard]] std::vector<Names> label_motifs(const std::vector<MotifRecord>& motifs,
                                              const TableInput& motif_map,
                                              Diagnostics& diagnostics);

}  // namespace regwire
