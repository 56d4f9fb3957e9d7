#include "io/expression/gene_names.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/messages.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

/// Symbols come before ids, since results are easier to read with them.
// clang-format off
constexpr Keywords gene_name_keywords{
    "featurename", "genesymbols", "genesymbol", "symbol", "genenames", "genename", "gene",
    "varnames", "name", "features", "geneids", "geneid", "featureid", "ensemblid", "ensemblids",
    "accession", "id"};
// clang-format on

/// Chromosomes, biotypes and genomes have fewer distinct values than this; gene lists have more.
constexpr Index max_category_count = 100;
/// Each alternative costs one pass of name matching.
constexpr std::size_t max_alternative_count = 12;

Index count_distinct_names(const Names& names) {
  const Names levels = TextColumn::from_strings(names).levels;
  return std::ssize(levels) - std::ranges::count(levels, "");
}

bool has_mostly_distinct_names(const Names& names) {
  return count_distinct_names(names) >= std::min((std::ssize(names) + 1) / 2, max_category_count);
}

/// Several rows may name one gene, as probes and transcripts do.
bool may_identify_genes(const Names& names) {
  constexpr Index max_rows_per_gene = 8;
  const Index min_count =
      std::clamp<Index>(std::ssize(names) / max_rows_per_gene, 1, max_category_count);
  return count_distinct_names(names) >= min_count;
}

bool are_row_numbers(const Names& names) {
  const int first_number = !names.empty() && names.front() == "0" ? 0 : 1;
  return std::ranges::equal(
      names, std::views::iota(first_number, first_number + std::ssize(names)),
      [](const std::string& name, Index number) { return name == std::to_string(number); });
}

/// Clears placeholders for a missing name. One "nan" is kept, since it is a fly gene.
void clear_placeholders(Names& names) {
  const bool is_nan_a_gene = std::ranges::count(names, "nan") == 1;
  for (std::string& name : names) {
    if (name == "nan" && is_nan_a_gene) continue;
    if (is_missing(name) || is_one_of(name, {"-", "--", "---", ".", "?"})) name.clear();
  }
}

/// Returns the index of `name` in `gene_name_keywords`, or their number.
Index get_keyword_rank(std::string_view name) {
  return std::ranges::find(gene_name_keywords, to_keyword(name)) - gene_name_keywords.begin();
}

/// Returns the index of the first column that satisfies `predicate`, or -1.
template <typename Predicate>
int find_column_if(const Table& table, const Predicate& predicate) {
  const auto column = std::ranges::find_if(table.columns, predicate);
  return column == table.columns.end() ? -1 : static_cast<int>(column - table.columns.begin());
}

/// The text before and after the first delimiter of each name.
struct NameParts {
  std::string_view delimiter;
  Names prefixes{};
  Names suffixes{};  ///< Both are empty for a name without the delimiter.
};

/// Splits at the first delimiter that nearly all names have, so that NKX2-1 alone splits nothing.
std::optional<NameParts> split_names(const Names& names) {
  constexpr double min_name_fraction = 0.9;
  const auto name_count = std::ssize(names) - std::ranges::count(names, "");
  for (const std::string_view delimiter : {"|", " (", "(", "~", ";", ",", ":", " ", "_", "-"}) {
    const auto has_delimiter = [&](const std::string& name) { return name.contains(delimiter); };
    if (name_count == 0 ||
        std::ranges::count_if(names, has_delimiter) < min_name_fraction * name_count) {
      continue;
    }
    NameParts parts{delimiter};
    for (const std::string_view name : names) {
      const std::size_t end = name.find(delimiter);
      // Cell Ranger pads genome names with underscores to equal length.
      const std::size_t start = name.find_first_not_of(delimiter, end);
      std::string_view suffix = name.substr(std::min(start, name.size()));
      if (delimiter.ends_with('(') && suffix.ends_with(')')) suffix.remove_suffix(1);
      parts.prefixes.emplace_back(
          end == std::string_view::npos ? "" : trim_whitespace(name.substr(0, end)));
      parts.suffixes.emplace_back(trim_whitespace(suffix));
    }
    return parts;
  }
  return std::nullopt;
}

/// Clears the `names` that occur in several `genomes`, since they are different genes.
void clear_shared_names(Names& names, const Names& genomes) {
  std::unordered_map<std::string, std::string_view> name_genomes;
  for (const auto& [name, genome] : std::views::zip(names, genomes)) {
    const auto [entry, is_new] = name_genomes.try_emplace(name, genome);
    if (!is_new && entry->second != genome) entry->second = {};
  }
  for (std::string& name : names) {
    if (name_genomes[name].empty()) name.clear();
  }
}

/// Appends each field of compound names, such as "ENSG00000141510|TP53" or "GRCh38_TP53".
void add_name_parts(Names names, std::vector<AlternativeNames>& alternatives) {
  constexpr Index max_genome_count = 4;
  while (alternatives.size() < max_alternative_count) {
    std::optional<NameParts> parts = split_names(names);
    if (!parts) return;
    if (const Index prefix_count = count_distinct_names(parts->prefixes);
        prefix_count > 1 && prefix_count <= max_genome_count) {
      clear_shared_names(parts->suffixes, parts->prefixes);
    }
    // The numbers in "1007_s_at" and "NM_153284" are not Entrez ids, but would match some.
    const bool allows_numbers = parts->delimiter == "|" || parts->delimiter.ends_with('(');
    for (Names* part : {&parts->prefixes, &parts->suffixes}) {
      clear_placeholders(*part);
      const auto example = std::ranges::find_if_not(*part, &std::string::empty);
      if (example == part->end() || !may_identify_genes(*part) ||
          (!allows_numbers &&
           2 * std::ranges::count_if(*part, is_unsigned_integer) > std::ssize(*part))) {
        continue;
      }
      alternatives.push_back(
          {fmt::format("a part of each name, such as {} of {}", quote_for_message(*example),
                       quote_for_message(names[example - part->begin()])),
           *part});
    }
    names = std::move(parts->suffixes);
  }
}

/// Replaces primary names that are absent, row numbers or categories by the first usable
/// alternative.
void replace_uninformative_names(Expression& expression, ReadLog& log) {
  std::vector<AlternativeNames>& alternatives = expression.alternative_gene_names;
  if (alternatives.empty()) return;
  const bool has_row_numbers = are_row_numbers(expression.genes);
  if (!has_row_numbers && has_mostly_distinct_names(expression.genes)) return;
  const auto replacement =
      std::ranges::find_if(alternatives, has_mostly_distinct_names, &AlternativeNames::names);
  if (replacement == alternatives.end()) return;
  log.notes.push_back("the row names are taken from " + replacement->origin);
  for (auto [name, primary_name] : std::views::zip(replacement->names, expression.genes)) {
    if (name.empty()) name = primary_name;
  }
  std::swap(expression.genes, replacement->names);
  replacement->origin = "the first column of names";
  if (has_row_numbers) alternatives.erase(replacement);
}

}  // namespace

bool are_cell_barcodes(const Names& names) {
  constexpr Index max_sampled_count = 100;
  constexpr int min_barcode_length = 8;
  const std::vector<int> indices = make_spaced_indices(std::ssize(names), max_sampled_count);
  const auto has_barcode = [&](int index) {
    int run_length = 0;
    return std::ranges::any_of(names[index], [&](char c) {
      run_length = std::string_view("ACGT").contains(c) ? run_length + 1 : 0;
      return run_length >= min_barcode_length;
    });
  };
  return 2 * std::ranges::count_if(indices, has_barcode) > std::ssize(indices);
}

int find_named_column(const Table& table, Keywords keywords) {
  for (const std::string_view keyword : keywords) {
    const int column = find_column_if(table, [&](const Column& candidate) {
      return to_keyword(candidate.name) == keyword && may_identify_genes(candidate.to_strings());
    });
    if (column >= 0) return column;
  }
  return -1;
}

int find_gene_name_column(const Table& table) {
  if (const int column = find_named_column(table, gene_name_keywords); column >= 0) return column;
  return find_column_if(table, [](const Column& column) {
    const Names names = column.to_strings();
    return std::holds_alternative<TextColumn>(column.values) && has_mostly_distinct_names(names) &&
           !are_row_numbers(names);
  });
}

Names extract_cell_names(Table& annotations, Index cell_count) {
  const auto has_unique_text = [&](const Column& column) {
    const auto* text = std::get_if<TextColumn>(&column.values);
    return text != nullptr && std::ssize(text->levels) == cell_count &&
           !are_row_numbers(text->levels);
  };
  int column = find_named_column(annotations, {"cellid", "obsnames", "cellnames"});
  if (column < 0) column = find_column_if(annotations, has_unique_text);
  if (column < 0) {
    column = find_column_if(annotations, [](const Column& candidate) {
      return are_cell_barcodes(candidate.to_strings());
    });
  }
  if (column < 0) return Names(cell_count);
  Names names = annotations.columns[column].to_strings();
  annotations.columns.erase(annotations.columns.begin() + column);
  return names;
}

void add_annotation_names(const Table& annotations, Expression& expression) {
  std::vector<const Column*> columns;
  for (const Column& column : annotations.columns) {
    // Other numeric columns are statistics, which would match Entrez ids by chance.
    if (std::holds_alternative<TextColumn>(column.values) || has_word(column.name, {"id", "ids"}) ||
        to_keyword(column.name).contains("entrez")) {
      columns.push_back(&column);
    }
  }
  std::ranges::stable_sort(columns, {},
                           [](const Column* column) { return get_keyword_rank(column->name); });
  for (const Column* column : columns) {
    expression.alternative_gene_names.push_back(
        {"the column " + quote_for_message(column->name), column->to_strings()});
  }
}

void resolve_gene_names(Expression& expression, bool is_user_choice, ReadLog& log) {
  std::vector<AlternativeNames>& alternatives = expression.alternative_gene_names;
  if (is_user_choice) alternatives.clear();
  for (AlternativeNames& alternative : alternatives) clear_placeholders(alternative.names);
  std::erase_if(alternatives, [&](const AlternativeNames& alternative) {
    // Lengths and coordinates would match Entrez ids by chance.
    const bool is_measurement =
        2 * std::ranges::count_if(alternative.names, is_number) > std::ssize(alternative.names) &&
        !has_word(alternative.origin, {"id", "ids", "geneid", "gene", "name"}) &&
        !to_keyword(alternative.origin).contains("entrez");
    return is_measurement || has_word(alternative.origin, {"length"}) ||
           alternative.names == expression.genes || !may_identify_genes(alternative.names);
  });
  replace_uninformative_names(expression, log);
  if (alternatives.size() > max_alternative_count / 2)
    alternatives.resize(max_alternative_count / 2);
  const bool has_other_column = !alternatives.empty();
  add_name_parts(expression.genes, alternatives);
  if (has_other_column) add_name_parts(alternatives.front().names, alternatives);
  if (!expression.orientation_known && !are_cell_barcodes(expression.samples)) {
    add_name_parts(expression.samples, expression.alternative_sample_names);
  }
}

}  // namespace regwire
