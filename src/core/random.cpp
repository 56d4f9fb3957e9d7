#include "regwire/core/random.hpp"

#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include "core/indices.hpp"

namespace regwire {
namespace {

/// The finaliser of SplitMix64, under which nearby inputs give unrelated outputs.
std::uint64_t mix_bits(std::uint64_t x) {
  x += 0x9e3779b97f4a7c15U;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

std::uint64_t derive_stream_seed(std::uint64_t seed, std::string_view purpose, Index task) {
  seed = mix_bits(seed);
  for (const unsigned char character : purpose) seed = mix_bits(seed ^ character);
  return mix_bits(seed ^ static_cast<std::uint64_t>(task));
}

}  // namespace

Random::Random(std::uint64_t seed, std::string_view purpose, Index task)
    : engine_(derive_stream_seed(seed, purpose, task)) {}

double Random::draw_uniform() { return boost::random::uniform_01<double>()(engine_); }

double Random::draw_normal() { return boost::random::normal_distribution<double>()(engine_); }

double Random::draw_gamma(double shape) {
  return boost::random::gamma_distribution<double>(shape)(engine_);
}

int Random::draw_poisson(double mean) {
  return mean > 0 ? boost::random::poisson_distribution<int>(mean)(engine_) : 0;
}

Index Random::draw_index(Index bound) {
  return boost::random::uniform_int_distribution<Index>(0, bound - 1)(engine_);
}

std::vector<int> Random::draw_permutation(Index count) {
  std::vector<int> order = make_index_range(count);
  shuffle(order);
  return order;
}

Vector Random::draw_bootstrap_counts(Index count) {
  Vector counts = Vector::Zero(count);
  for (Index draw = 0; draw < count; ++draw) counts[draw_index(count)] += 1;
  return counts;
}

Matrix Random::draw_normal_matrix(Index row_count, Index column_count) {
  Matrix values(row_count, column_count);
  for (Index index = 0; index < values.size(); ++index)
    values.data()[index] = static_cast<float>(draw_normal());
  return values;
}

}  // namespace regwire
