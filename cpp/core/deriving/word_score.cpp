#include "word_score.hpp"

#include "limits.hpp"

#include <numeric>

namespace vectorforge {

namespace {

constexpr size_t kIterations = 16;
// The penalties to try, for each phrase of a typical text.
constexpr double kWeakPenalty = 0.4, kStrongPenalty = 2;
constexpr double kLeastT = 3.5;

double dot(const Numbers& a, const Numbers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double score_of(const Corpus& corpus, size_t text, const Numbers& numbers) {
  double sum = 0;
  for (const u32 phrase : corpus.phrases_of(text)) sum += numbers[phrase];
  return sum;
}

// The number of each phrase, by conjugate gradients with the diagonal as their preconditioner.
Numbers fit_ridge(const Corpus& corpus, const Study& study, size_t output,
                  const std::vector<u32>& rows, double penalty, Worker& worker) {
  const size_t count = corpus.phrases.size();
  Numbers weights(corpus.texts()), sums(corpus.texts());
  for (const u32 row : rows) {
    const u32 text = corpus.text_of[row];
    if (text == Corpus::kNoText) continue;
    weights[text] += study.weights[row],
        sums[text] += study.weights[row] * study.residuals[output][row];
  }
  Numbers numbers(count), remainder(count), diagonal(count, penalty), step(count), image(count);
  for (size_t text = 0; text < corpus.texts(); ++text) {
    for (const u32 phrase : corpus.phrases_of(text))
      remainder[phrase] += sums[text], diagonal[phrase] += weights[text];
  }
  double earlier = kInfinity;
  for (size_t iteration = 0; iteration < kIterations; ++iteration) {
    double size = 0;
    for (size_t k = 0; k < count; ++k) size += remainder[k] * remainder[k] / diagonal[k];
    if (!(size > 1e-12)) break;
    for (size_t k = 0; k < count; ++k)
      step[k] = remainder[k] / diagonal[k] + size / earlier * step[k], image[k] = penalty * step[k];
    for (size_t text = 0; text < corpus.texts(); ++text) {
      if (weights[text] == 0) continue;
      const double moved = weights[text] * score_of(corpus, text, step);
      for (const u32 phrase : corpus.phrases_of(text)) image[phrase] += moved;
    }
    const double length = size / dot(step, image);
    for (size_t k = 0; k < count; ++k)
      numbers[k] += length * step[k], remainder[k] -= length * image[k];
    earlier = size;
    worker.tick(2 * corpus.members.size());
  }
  for (double& number : numbers) {
    number = std::clamp(std::round(number / kPhraseUnit) * kPhraseUnit, -kLargestPhraseNumber,
                        kLargestPhraseNumber);
  }
  return numbers;
}

// The t statistic of the correlation between scores and residuals. The rows of one text count once.
double t_statistic(const Corpus& corpus, const Study& study, size_t output, const Numbers& scores) {
  double mean_score = 0, mean_residual = 0, total = 0;
  for (size_t row = 0; row < study.rows(); ++row) {
    if (std::isnan(scores[row])) continue;
    mean_score += study.weights[row] * scores[row], total += study.weights[row];
    mean_residual += study.weights[row] * study.residuals[output][row];
  }
  Numbers terms(corpus.texts()), weights(corpus.texts());
  for (size_t row = 0; row < study.rows(); ++row) {
    if (std::isnan(scores[row])) continue;
    const u32 text = corpus.text_of[row];
    weights[text] += study.weights[row];
    terms[text] += study.weights[row] * (scores[row] - mean_score / total) *
                   (study.residuals[output][row] - mean_residual / total);
  }
  for (size_t text = 0; text < terms.size(); ++text) terms[text] /= weights[text];
  return std::accumulate(terms.begin(), terms.end(), 0.0) / std::sqrt(dot(terms, terms));
}

// Each row's score from the fold that holds it out.
Numbers held_out_scores(const Corpus& corpus, const Study& study, size_t output,
                        const std::vector<Fold>& folds, double penalty, Worker& worker) {
  Numbers scores(study.rows(), kMissing);
  worker.pool.for_each(worker, folds.size(), [&](Worker& helper, size_t k) {
    const Numbers numbers = fit_ridge(corpus, study, output, folds[k].training, penalty, helper);
    for (const u32 row : folds[k].held_out) {
      if (corpus.text_of[row] != Corpus::kNoText)
        scores[row] = score_of(corpus, corpus.text_of[row], numbers);
    }
  });
  return scores;
}

double squared_error(const Study& study, size_t output, const Numbers& scores) {
  double error = 0;
  for (size_t row = 0; row < study.rows(); ++row) {
    const double miss = study.residuals[output][row] - scores[row];
    if (!std::isnan(miss)) error += study.weights[row] * miss * miss;
  }
  return error;
}

std::optional<LearnedFeature> word_score(const Corpus& corpus, const Study& study, size_t output,
                                         const std::vector<Fold>& folds, Worker& worker) {
  const double typical =
      static_cast<double>(corpus.members.size()) / static_cast<double>(corpus.texts());
  Numbers scores = held_out_scores(corpus, study, output, folds, kStrongPenalty * typical, worker);
  if (!(t_statistic(corpus, study, output, scores) > kLeastT)) return std::nullopt;
  Numbers freer = held_out_scores(corpus, study, output, folds, kWeakPenalty * typical, worker);
  const bool is_freer = squared_error(study, output, freer) < squared_error(study, output, scores);
  const Numbers numbers = fit_ridge(corpus, study, output, all_rows(study.rows()),
                                    (is_freer ? kWeakPenalty : kStrongPenalty) * typical, worker);
  DerivedFeature feature{FeatureKind::word_score, {}};
  for (size_t k = 0; k < numbers.size(); ++k) {
    if (numbers[k] != 0)
      feature.phrases.push_back(corpus.phrases[k]), feature.numbers.push_back(numbers[k]);
  }
  if (feature.phrases.empty()) return std::nullopt;
  return LearnedFeature{std::move(feature), std::move(is_freer ? freer : scores)};
}

}  // namespace

std::vector<LearnedFeature> word_scores(const Corpus& corpus, u32 column, const Study& study,
                                        Worker& worker) {
  if (corpus.phrases.empty() || study.residuals.size() > kMostWordScores) return {};
  // A label with an effect of its own can be told by its pieces, which says nothing about a new
  // one. So unless the user has groups, the rows of one text are held out together.
  Labels labels = study.labels;
  for (size_t row = 0; study.labels.groups.empty() && row < study.rows(); ++row) {
    const u32 text = corpus.text_of[row];
    labels.groups.push_back(text == Corpus::kNoText ? -1.0 - static_cast<double>(row) : text);
  }
  const std::vector<Fold> folds = cross_fitting_folds(
      labels, all_rows(study.rows()), study.request.seed.derive(Purpose::features), worker);
  std::vector<LearnedFeature> features;
  for (size_t output = 0; output < study.residuals.size(); ++output) {
    std::optional<LearnedFeature> learned = word_score(corpus, study, output, folds, worker);
    if (!learned) continue;
    learned->feature.sources = {column};
    learned->feature.take_name(study.schema, study.output_name(output));
    features.push_back(std::move(*learned));
  }
  return features;
}

}  // namespace vectorforge
