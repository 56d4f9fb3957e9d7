#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/hdf5/hdf5_formats.hpp"
#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Cell Ranger 3 calls the group `matrix`; Cell Ranger 2 writes one group per genome.
Hdf5Node open_matrix_group(const Hdf5Node& root) {
  if (root.has_member("matrix") && root.open_member("matrix").has_member("barcodes")) {
    return root.open_member("matrix");
  }
  Names genomes;
  for (const std::string& name : root.list_members()) {
    if (root.open_member(name).has_member("barcodes")) genomes.push_back(name);
  }
  if (genomes.size() == 1) return root.open_member(genomes.front());
  if (!genomes.empty()) {
    throw InputError(
        fmt::format("the file has several genomes ({}); use the matrix directory of one",
                    fmt::join(genomes, ", ")));
  }
  throw InputError(
      fmt::format("this is an HDF5 file, but not h5ad, loom or 10x; convert it to one of these. It "
                  "contains: {}",
                  fmt::join(root.list_members(), ", ")));
}

ColumnValues read_gene_column(const Hdf5Node& dataset, Index gene_count) {
  if (dataset.get_length() != gene_count) {
    throw InputError(fmt::format("'{}' has {} entries, but the matrix has {} genes", dataset.name(),
                                 dataset.get_length(), gene_count));
  }
  return dataset.read_column();
}

}  // namespace

Hdf5Expression open_tenx_h5(const Hdf5Node& root, ReadLog& log) {
  Hdf5Node group = open_matrix_group(root);
  const bool has_features = group.has_member("features");
  const Hdf5Node features = has_features ? group.open_member("features") : open_matrix_group(root);
  // In a matrix of probes, `name` is the probe's.
  std::string symbol_member = has_features ? "name" : "gene_names";
  if (features.has_member("gene_name")) symbol_member = "gene_name";
  const Hdf5Node symbols = features.open_member(symbol_member);
  const Hdf5Node barcodes = group.open_member("barcodes");
  const CellShape shape{symbols.get_length(), barcodes.get_length()};
  check_name_count(shape.gene_count, max_container_genes, "genes");
  check_name_count(shape.cell_count, max_container_cells, "cells");
  if (const Hdf5Node stored_shape = group.open_member("shape");
      stored_shape.get_length() != 2 ||
      stored_shape.read_strings() !=
          Names{fmt::to_string(shape.gene_count), fmt::to_string(shape.cell_count)}) {
    throw InputError(
        fmt::format("'{}' does not agree with the {} genes and {} cells that are named",
                    stored_shape.name(), shape.gene_count, shape.cell_count));
  }
  Expression metadata{.genes = symbols.read_strings(),
                      .samples = barcodes.read_strings(),
                      .orientation_known = true,
                      .index_name = symbol_member};
  // In the order of features.tsv, so that a column number means the same in both formats.
  Names members{"genes", "gene_names"};
  if (has_features) {
    members = {"id", "name", "feature_type"};
    std::ranges::copy_if(features.list_members(), std::back_inserter(members),
                         [&](const std::string& name) {
                           return !std::ranges::contains(members, name) &&
                                  features.open_member(name).is_column(shape.gene_count);
                         });
  }
  for (const std::string& member : members) {
    if (!features.has_member(member)) continue;
    metadata.gene_annotations.add(member,
                                  read_gene_column(features.open_member(member), shape.gene_count));
  }
  log.notes.push_back(
      fmt::format("a 10x h5 file: {} features x {} cells", shape.gene_count, shape.cell_count));
  return {std::move(metadata), {std::move(group), MajorAxis::cells, shape}};
}

}  // namespace regwire
