#include "telling_words.hpp"

#include "../data/words.hpp"
#include "../support/arithmetic.hpp"
#include "../support/first_equal.hpp"
#include "limits.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kMostConsidered = 1000, kMostResponses = 32;
// A whole word is easier to read than a piece, which must do this much better to be chosen.
constexpr double kMarginOfPieces = 1.25;

// Something about y, with a value for each text: its mean there, less the mean over all texts.
struct Response {
  void centre() {
    const double count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    variance = 0;
    for (double& value : values) value -= mean, variance += value * value / count;
  }

  Numbers values;
  double variance = 0;
};

// One for each target of numbers, and for each class. Past kMostResponses, classes share them.
std::vector<Response> responses_by_text(const Corpus& corpus, const Labels& labels) {
  const Weights weights = Weights::from(labels.weights);
  std::vector<Response> responses;
  for (const Target& target : labels.targets) {
    if (responses.size() >= kMostResponses) break;
    // Sorting gives the sums one order, whatever that of the rows.
    std::vector<std::tuple<u32, double, double>> rows;
    for (size_t row = 0; row < labels.rows; ++row) {
      if (corpus.text_of[row] != Corpus::kNoText)
        rows.emplace_back(corpus.text_of[row], target.at(row), weights[row]);
    }
    std::sort(rows.begin(), rows.end());
    Numbers totals(corpus.texts());
    for (const auto& [text, y, weight] : rows) totals[text] += weight;
    const size_t first = responses.size(),
                 count = std::clamp<size_t>(target.classes.size(), 1, kMostResponses);
    responses.resize(first + count, {Numbers(corpus.texts())});
    const PowerOfTwo scale(-target.scale_exponent());
    for (const auto& [text, y, weight] : rows) {
      if (target.is_classification()) {
        responses[first + static_cast<size_t>(y) % count].values[text] += weight / totals[text];
      } else {
        responses[first].values[text] += weight / totals[text] * scale(y);
      }
    }
  }
  for (Response& response : responses) response.centre();
  return responses;
}

double mean_in(const std::vector<u32>& texts, const Response& response) {
  double sum = 0;
  for (const u32 text : texts) sum += response.values[text];
  return sum / static_cast<double>(texts.size());
}

// The largest squared z statistic of those texts. It takes their own variance if that is larger, so
// that one outlier makes no phrase look telling.
double evidence(const std::vector<u32>& texts, const std::vector<Response>& responses) {
  double most = 0;
  for (const Response& response : responses) {
    const double count = static_cast<double>(texts.size()), mean = mean_in(texts, response);
    const double others = 1 - count / static_cast<double>(response.values.size());
    double own = 0;
    for (const u32 text : texts)
      own += (response.values[text] - mean) * (response.values[text] - mean);
    const double variance = std::max(own / count, response.variance) * others;
    if (variance > 0) most = std::max(most, count * mean * mean / variance);
  }
  return most;
}

// For each phrase, how many times the variance of its mean could exceed that of independent texts,
// if the texts of one group were alike. It is about 1 for a phrase that is spread over the groups.
Numbers design_effects(const std::vector<std::vector<u32>>& texts_with, const Corpus& corpus,
                       const Numbers& groups) {
  Numbers effects(texts_with.size(), 1), group_of(corpus.texts(), kInfinity);
  if (groups.empty()) return effects;
  for (size_t row = 0; row < groups.size(); ++row) {
    if (const u32 text = corpus.text_of[row]; text != Corpus::kNoText)
      group_of[text] = std::min(group_of[text], groups[row]);
  }
  const std::vector<u32> first = first_equal(group_of);
  Numbers sizes(first.size()), counts(first.size());
  for (const u32 group : first) ++sizes[group];
  const double squares = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0);
  for (size_t phrase = 0; phrase < effects.size(); ++phrase) {
    const double count = static_cast<double>(texts_with[phrase].size()),
                 share = count / static_cast<double>(first.size());
    // The sum over the groups of (their texts with the phrase - share * their size) squared.
    double deviations = share * share * squares;
    for (const u32 text : texts_with[phrase]) ++counts[first[text]];
    for (const u32 text : texts_with[phrase]) {
      const double own = std::exchange(counts[first[text]], 0);
      deviations += own * (own - 2 * share * sizes[first[text]]);
    }
    if (share < 1) effects[phrase] = std::max(1.0, deviations / (count * (1 - share)));
  }
  return effects;
}

}  // namespace

Texts telling_phrases(const Corpus& corpus, const Labels& labels, Worker& worker) {
  if (corpus.phrases.empty()) return {};
  std::vector<Response> responses = responses_by_text(corpus, labels);
  std::vector<std::vector<u32>> texts_with(corpus.phrases.size());
  for (u32 text = 0; text < corpus.texts(); ++text) {
    for (const u32 phrase : corpus.phrases_of(text)) texts_with[phrase].push_back(text);
  }
  const double luck =
      2 * portable_log(static_cast<double>(texts_with.size() * responses.size())) + 6;
  const Numbers effects = design_effects(texts_with, corpus, labels.groups);
  std::vector<std::pair<double, u32>> ranked;  // the best first, by their negated evidence
  for (u32 phrase = 0; phrase < texts_with.size(); ++phrase) ranked.emplace_back(0, phrase);
  Texts chosen;
  while (chosen.size() < kMostWords) {
    for (auto& [rank, phrase] : ranked) {
      rank = -evidence(texts_with[phrase], responses) / effects[phrase] /
             (is_piece(corpus.phrases[phrase]) ? kMarginOfPieces : 1);
      worker.tick(texts_with[phrase].size() * responses.size());
    }
    std::sort(ranked.begin(), ranked.end());
    while (!ranked.empty() && (ranked.size() > kMostConsidered || -ranked.back().first <= luck))
      ranked.pop_back();
    if (ranked.empty()) break;
    const u32 best = ranked.front().second;
    chosen.push_back(corpus.phrases[best]), ranked.erase(ranked.begin());
    for (Response& response : responses) {
      const double others =
          1 - static_cast<double>(texts_with[best].size()) / static_cast<double>(corpus.texts());
      const double effect = mean_in(texts_with[best], response) / others;
      for (const u32 text : texts_with[best]) response.values[text] -= effect;
      response.centre();
    }
  }
  return chosen;
}

}  // namespace vectorforge
