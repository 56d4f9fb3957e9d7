#include "commands/common/input_options.hpp"

#include "preprocess/setting_names.hpp"

namespace regwire {
namespace {

void describe_text_format(TextOptions& text, const std::string& prefix, OptionList& options) {
  options.add_choice(prefix + "separator", text.separator,
                     {{Separator::tab, "tab"},
                      {Separator::semicolon, "semicolon"},
                      {Separator::comma, "comma"},
                      {Separator::bar, "bar"},
                      {Separator::space, "space"}},
                     "What separates the fields");
  options.add_choice(prefix + "decimal", text.decimal,
                     {{DecimalMark::point, "point"}, {DecimalMark::comma, "comma"}},
                     "The decimal mark");
  options.add_choice(prefix + "header", text.header, {{Header::yes, "yes"}, {Header::no, "no"}},
                     "Whether the first row holds the names of the columns");
}

void describe_cells(CellOptions& cells, OptionList& options) {
  options.begin_section("Single cells");
  options.add("pseudobulk", cells.pseudobulk,
              "Annotation columns, such as donor and cell type: sum the cells that agree in them");
  options.add("min_cells", cells.min_cells, "Drop pseudobulk samples of fewer cells").set_min(1);
  options
      .add("components", cells.components,
           "The number of principal components that many cells are reduced to (default: from the "
           "number of TFs)")
      .set_min(2);
}

void describe_expression_format(ExpressionReadOptions& format, OptionList& options) {
  options.begin_section("Layout of the expression (detected from the file unless given)");
  options.add_choice("orientation", format.orientation, orientation_names, "Where the genes are");
  describe_text_format(format.text, "", options);
  options.add("name_column", format.name_column, "The column of row names, by header or number");
  options.add("layer", format.layer, "The layer of an h5ad or loom file to read");
  options.add("use_raw", format.use_raw, "Read the raw matrix of an h5ad file");
}

}  // namespace

void describe_network_format(NetworkReadOptions& format, const std::string& input,
                             OptionList& options) {
  format.input_option = input;
  const std::string prefix = input + "_";
  const std::string column_prefix = input == "prior" ? "" : prefix;
  options.begin_section("Layout of the " + input + " (detected from the file unless given)");
  options.add_choice(prefix + "layout", format.layout,
                     {{NetworkLayout::edges, "edges"},
                      {NetworkLayout::matrix, "matrix"},
                      {NetworkLayout::gmt, "gmt"},
                      {NetworkLayout::sif, "sif"}},
                     "How the network is laid out");
  options.add_choice(prefix + "orientation", format.orientation, orientation_names,
                     "Where a matrix has the target genes");
  options.add_choice(prefix + "values", format.values,
                     {{ValueMeaning::weights, "weights"},
                      {ValueMeaning::scores, "scores"},
                      {ValueMeaning::ranks, "ranks"},
                      {ValueMeaning::p_values, "p-values"}},
                     "What its numbers are");
  describe_text_format(format.text, prefix, options);
  options.add(column_prefix + "source_column", format.source_column,
              "The column of regulators, by header or number");
  options.add(column_prefix + "target_column", format.target_column, "The column of targets");
  options.add(column_prefix + "sign_column", format.sign_column, "The column of signs, or none");
  options.add(column_prefix + "confidence_column", format.confidence_column,
              "The column of confidences, or none");
}

void describe_inputs(InputOptions& input, RegulatorSource regulators, OptionList& options) {
  options.begin_section("Inputs");
  options
      .add("expression", input.expression,
           "Genes x samples or the reverse: a text table (may be gzipped), GCT, GEO series matrix, "
           "10x, h5ad or loom")
      .set_short_flag('e')
      .set_required();
  if (regulators == RegulatorSource::prior) {
    options
        .add("prior", input.prior,
             "The known network: a list of edges, a matrix, GMT or SIF; may be repeated")
        .set_short_flag('p')
        .set_required();
  } else if (regulators == RegulatorSource::list) {
    options.add("tfs", input.tfs, "A list of the candidate TFs; all genes if not given");
  }
  options.add("groups", input.groups, "A table of samples: their names, and any other columns");
  options.add("batch", input.batch,
              "A table of each sample's batch, or a column of its annotations; the batches' means "
              "are removed");
  options.add("aliases", input.aliases,
              "A table of names and their replacements, such as probes and genes");
  options.add("exclude", input.exclude, "A list of genes to drop");

  if (regulators == RegulatorSource::prior) {
    options.add("tf_roles", input.tf_roles,
                "A table of TFs with their role, activator or repressor, or a list of repressors; "
                "it fixes the sign of their activities");
  }

  options.begin_section("Preprocessing");
  options.add_choice("data_type", input.data_type, data_type_names,
                     "What the columns are; detected from the values unless given");
  options.add_choice(
      "transform", input.transform, transform_names,
      "counts normalises for depth and logs, log only logs; detected from the values "
      "unless given");
  options
      .add("min_detected", input.min_detected,
           "Drop unlogged genes that are detected in fewer samples; 3, or 2% if that is more "
           "(cells: 10, or 0.1%)")
      .set_min(0);
  if (regulators == RegulatorSource::prior) {
    options.add("min_targets", input.min_targets, "Drop TFs with fewer measured targets")
        .set_min(1);
  }
  options.add("batch_column", input.batch_column, "The column that holds the batches");

  describe_expression_format(input.expression_format, options);
  if (regulators == RegulatorSource::prior)
    describe_network_format(input.prior_format, "prior", options);
  describe_cells(input.cells, options);
}

}  // namespace regwire
