#include "io/genome/fasta.hpp"

#include "io/genome/line_reader.hpp"

namespace regwire {

void read_fasta(const std::string& path, const RunContext& run,
                const std::function<void(const std::string&, std::string_view)>& consume) {
  constexpr Index lines_per_poll = 100'000;
  LineReader reader(path);
  std::string name;
  std::string sequence;
  for (Index line_count = 0; auto line = reader.read_line(); ++line_count) {
    if (line_count % lines_per_poll == 0) run.throw_if_cancelled();
    *line = line->substr(0, line->find_last_not_of(" \t") + 1);
    if (line->starts_with('>')) {
      if (!name.empty()) consume(name, sequence);
      const auto words = split_tokens(line->substr(1), " \t");
      if (words.empty()) reader.throw_error("the FASTA header has no name");
      name = words.front();
      sequence.clear();
    } else if (!line->empty() && !line->starts_with(';')) {
      if (name.empty()) reader.throw_error("expected a FASTA header, which starts with '>'");
      if (std::ssize(sequence) + std::ssize(*line) > max_sequence_length) {
        reader.throw_error("the sequence exceeds the limit of 2 billion bases");
      }
      sequence += *line;
    }
  }
  if (name.empty() || sequence.empty()) reader.throw_error("the FASTA file is empty or truncated");
  consume(name, sequence);
}

}  // namespace regwire
