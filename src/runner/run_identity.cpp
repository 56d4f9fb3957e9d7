#include "runner/run_identity.hpp"

#include <algorithm>
#include <fstream>

#include "core/hasher.hpp"
#include "core/system.hpp"
#include "io/input_files.hpp"
#include "run/load_run.hpp"
#include "run/serialization.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

/// The size and modification time of a file at the start of the run.
struct FileStamp {
  fs::path path;
  std::uintmax_t size = 0;
  fs::file_time_type modification_time;

  explicit FileStamp(fs::path file) : path(std::move(file)) {
    std::error_code ignored;
    size = fs::file_size(path, ignored);
    modification_time = fs::last_write_time(path, ignored);
  }
  bool operator==(const FileStamp&) const = default;
};

/// Hashes data in memory at construction, since the run may consume it, and files and cell sources
/// lazily.
class RunIdentity {
 public:
  RunIdentity(const Command& command, std::uint64_t seed) {
    Result settings;
    for (const Option& option : command.options.entries()) {
      hasher_.add_bytes(option.name);
      std::visit(
          [&](const auto& field) {
            if constexpr (requires { this->add_input(*field); }) {
              add_input(*field);
            } else {
              settings.record.set(option.name, option.value());
            }
          },
          option.field);
    }
    hasher_.add_bytes(get_version()).add_bytes(command.info.name).add_number(seed);
    hasher_.add_bytes(serialize(settings));
  }

  std::optional<std::uint64_t> operator()() const {
    if (reads_pipe_) return {};
    Hasher hasher = hasher_;
    std::string block(1 << 20, '\0');
    for (const FileStamp& stamp : files_) {
      std::ifstream file(stamp.path, std::ios::binary);
      hasher.add_bytes(stamp.path.filename().string());
      while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        hasher.add_array(block.data(), file.gcount());
      }
      // If the file has changed, the hashed content may differ from what the run read.
      if (!file.eof() || FileStamp(stamp.path) != stamp) return {};
    }
    for (const auto& source : sources_) {
      constexpr Index cells_per_block = 1024;
      for (Index first = 0; first < source->cell_count(); first += cells_per_block) {
        const SparseBlock cells =
            source->read_block(first, std::min(cells_per_block, source->cell_count() - first));
        const int start = cells.starts.front();
        const int count = cells.starts.back() - start;
        hasher.add_array(cells.starts.data(), cells.starts.size())
            .add_array(cells.rows + start, count)
            .add_array(cells.values + start, count);
      }
    }
    return hasher.value();
  }

 private:
  template <typename Data>
  void add_input(const Input<Data>& input) {
    if (input.data) {
      hasher_.add_bytes(input.path);
      add_data(*input.data);
    } else if (std::error_code ignored; input.path != "-" && !fs::exists(input.path, ignored)) {
      hasher_.add_bytes(input.path);  // Unset, or the name of a column.
    } else {
      const auto files = list_regular_input_files(input.path);
      reads_pipe_ = reads_pipe_ || files.empty();
      hasher_.add_number(files.size());
      for (const fs::path& file : files) files_.emplace_back(file);
    }
  }

  void add_input(const std::vector<TableInput>& inputs) {
    for (const TableInput& input : inputs) add_input(input);
  }

  void add_data(const Table& table) { hasher_.add_bytes(serialize(table)); }
  void add_data(const Result& result) { hasher_.add_bytes(serialize(result)); }

  void add_names(const Names& names) {
    hasher_.add_number(names.size());
    for (const std::string& name : names) hasher_.add_bytes(name);
  }

  void add_data(const Expression& expression) {
    add_names(expression.genes);
    add_names(expression.samples);
    for (const AlternativeNames& alternative : expression.alternative_gene_names)
      add_names(alternative.names);
    hasher_.add_number(expression.orientation_known ? 1 : 0).add_bytes(expression.index_name);
    add_data(expression.sample_annotations);
    add_data(expression.gene_annotations);
    if (expression.cell_source) {
      sources_.push_back(expression.cell_source);
    } else if (const auto* dense = std::get_if<Matrix>(&expression.values)) {
      hasher_.add_array(dense->data(), dense->size());
    } else {
      const auto& sparse = std::get<SparseSamples>(expression.values);
      for (Index sample = 0; sample < sparse.outerSize(); ++sample) {
        const Index first = sparse.outerIndexPtr()[sample];
        const Index count = sparse.innerVector(sample).nonZeros();
        hasher_.add_array(sparse.innerIndexPtr() + first, count)
            .add_array(sparse.valuePtr() + first, count);
      }
    }
  }

  Hasher hasher_;
  std::vector<FileStamp> files_;
  std::vector<std::shared_ptr<const CellSource>> sources_;
  bool reads_pipe_ = false;
};

}  // namespace

std::vector<fs::path> list_regular_input_files(const fs::path& path) {
  std::vector<fs::path> files = list_input_files(path);
  std::error_code ignored;
  if (files.empty() && fs::exists(path / run_metadata_file, ignored)) {
    for (const auto& entry : fs::directory_iterator(path, ignored)) {
      const fs::path& file = entry.path();
      if (file.extension() == ".tsv" || file.extension() == ".h5ad" ||
          file.filename() == run_metadata_file)
        files.push_back(file);
    }
  }
  std::erase_if(files, [&](const fs::path& file) { return !fs::is_regular_file(file, ignored); });
  std::ranges::sort(files);
  return files;
}

std::shared_ptr<CheckpointLog> open_checkpoint_log(const Command& command, std::uint64_t seed,
                                                   const fs::path& directory) {
  return std::make_shared<CheckpointLog>(directory, RunIdentity(command, seed));
}

}  // namespace regwire
