#include "blend.hpp"

#include "../boosting/balance.hpp"
#include "../boosting/boosted_model.hpp"

namespace vectorforge {

namespace {

// Each of thousands of trees adds little, so its numbers need few digits. That makes the file
// small, and moves a prediction by about a millionth of the spread of y.
constexpr int kLeafBits = 14;

class Blend {
 public:
  Blend(BoostingProblem& problem, const Choice& choice, ValidationSet* validation, History& history,
        Worker& worker)
      : problem_(problem),
        objective_(*problem.objective),
        choice_(choice),
        validation_(validation),
        history_(history),
        worker_(worker),
        share_(1 / static_cast<double>(choice.boosters.size())),
        rows_(problem.start),
        model_(objective_, problem.initial_scores, problem.labels.target()) {
    for (const PlannedBooster& plan : choice.boosters) {
      const Random random = problem.seed.derive(Purpose::booster, members_.size());
      members_.emplace_back(plan, problem, random, worker);
      steps_ = std::max(steps_, plan.rounds), rounds_ += plan.rounds;
    }
    if (validation) set_scores(objective_, validation->rows, problem.initial_scores);
  }

  Ensemble grow() {
    record_losses();
    // A validation set only chooses the round to keep, so the patience never runs out.
    const size_t rounds = std::max<size_t>(1, rounds_);
    EarlyStopping stopping({validation_ ? rounds : kUnlimited}, 1);
    const auto add_next = [&](size_t round) {
      if (due_.empty()) steps_ ? grow_step() : grow_constant();
      add(*due_.front(), round == 1), due_.pop_front();
    };
    Balance balance(objective_, problem_.balanced_to);
    run_rounds(rounds, add_next, history_, stopping, [&](size_t round) {
      const bool is_stopped = problem_.calls_back && history_.call_back(worker_);
      if (is_stopped) stopping.keep(round);
      if (round == stopping.best() && (is_stopped || validation_ || round == rounds))
        balance.note(rows_);
      if (problem_.shows_losses) history_.show(worker_.pool);
      return !is_stopped;
    });
    Ensemble ensemble = model_.finish(stopping.best());
    balance.apply(problem_.data.weights, ensemble, history_, worker_);
    return ensemble;
  }

 private:
  struct Member {
    Member(const PlannedBooster& planned, BoostingProblem& problem, Random random, Worker& worker)
        : plan(planned),
          booster(problem.data_for(planned.recipe), problem.all, problem.initial_scores, random,
                  /*is_alone=*/false, worker) {}

    const PlannedBooster& plan;
    Stepper booster;
    size_t rounds = 0;
    // These three are of its latest round.
    std::vector<FlatTree> trees;
    double learning_rate = 0;
    Numbers before;  // the scores that it started from
  };

  // Grows a round of each booster whose turn it is, side by side.
  void grow_step() {
    ++step_;
    for (Member& member : members_) {
      if (member.rounds < divide_up(step_ * member.plan.rounds, steps_)) due_.push_back(&member);
    }
    worker_.pool.for_each(worker_, due_.size(), [&](Worker& helper, size_t i) {
      grow(*due_[i], due_[i]->plan.at(due_[i]->rounds), helper);
    });
  }

  // A model has at least one round, so a constant is a round of single leaves that add nothing.
  void grow_constant() {
    BoosterOptions options = members_.front().plan.at(0);
    options.tree.max_depth = 0, options.learning_rate = 0;
    grow(*due_.emplace_back(&members_.front()), options, worker_);
  }

  void grow(Member& member, const BoosterOptions& options, Worker& worker) const {
    member.before = member.booster.rows().scores, member.learning_rate = options.learning_rate;
    member.trees = member.booster.grow(options, steps_ ? member.plan.recipe.row_share : 1, worker);
  }

  void add(Member& member, bool is_first) {
    const Numbers& after = member.booster.rows().scores;
    for (size_t k = 0; k < member.trees.size(); ++k) {
      const double shift = is_first ? choice_.shifts[k] : 0;
      for (size_t i = k * rows_.count; i < (k + 1) * rows_.count; ++i)
        rows_.scores[i] += shortened(after[i] - member.before[i], kLeafBits) * share_ + shift;
      for (FlatNode& node : member.trees[k].nodes) {
        if (node.is_leaf())
          node.value = shortened(node.value, kLeafBits) * share_ + objective_.to_model(shift);
      }
      // Short steps find one gain in many rounds, so importance weighs it by the learning rate.
      for (double& gain : member.trees[k].gains)
        gain = shortened(gain * std::min(1.0, member.learning_rate), kGainBits);
    }
    if (validation_)
      add_round(member.trees, validation_->table, objective_, validation_->rows, worker_);
    for (FlatTree& tree : member.trees) model_.add(std::move(tree));
    ++member.rounds;
    record_losses();
  }

  // Without a validation set, the validation loss is the mean of the trials' at the same stage.
  void record_losses() {
    update_predictions(objective_, rows_, worker_);
    history_.add_training(rows_, problem_.data.weights, worker_);
    if (validation_) {
      update_predictions(objective_, validation_->rows, worker_);
      history_.add_validation(validation_->rows, validation_->weights, worker_);
    } else if (!members_.front().plan.trial_evaluations.empty()) {
      Evaluation& mean = history_.validation.emplace_back(Evaluation{0});
      for (const Member& member : members_) {
        const Evaluation& own =
            member.plan.trial_evaluations[member.plan.trial_round(member.rounds)];
        mean.loss += own.loss * share_, mean.metric += own.metric * share_;
      }
    }
  }

  BoostingProblem& problem_;
  const Objective& objective_;
  const Choice& choice_;
  ValidationSet* const validation_;
  History& history_;
  Worker& worker_;

  const double share_;  // of each booster in the mean
  ScoredRows rows_;     // with the scores of the mean
  BoostedModel model_;
  std::deque<Member> members_;
  std::deque<Member*> due_;      // those whose latest round has yet to join the model
  size_t rounds_ = 0;            // of all boosters together
  size_t steps_ = 0, step_ = 0;  // the rounds of the longest booster, and how many it has grown
};

}  // namespace

Ensemble grow_boosters(BoostingProblem& problem, const Choice& choice, ValidationSet* validation,
                       History& history, Worker& worker) {
  return Blend(problem, choice, validation, history, worker).grow();
}

}  // namespace vectorforge
