#include "blend.hpp"

namespace vectorforge {

namespace {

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
        all_{problem.rows, {}},
        share_(1 / static_cast<double>(choice.boosters.size())),
        rows_(problem.start),
        model_(objective_, problem.initial_scores, problem.target) {
    for (const PlannedBooster& plan : choice.boosters) {
      const Random random = problem.seed.derive(Purpose::booster, members_.size());
      members_.emplace_back(plan, problem, all_, random, worker);
    }
    if (validation) set_scores(objective_, validation->rows, problem.initial_scores);
  }

  Ensemble grow() {
    record_losses();
    size_t steps = 0;
    for (const Member& member : members_) steps = std::max(steps, member.plan.rounds);
    for (size_t step = 1; step <= steps; ++step) {
      std::vector<Member*> due;
      for (Member& member : members_) {
        if (member.rounds < divide_up(step * member.plan.rounds, steps)) due.push_back(&member);
      }
      worker_.pool.for_each(worker_, due.size(), [&](Worker& helper, size_t i) {
        Member& member = *due[i];
        member.before = member.booster.rows().scores;
        const BoosterOptions options = member.plan.at(member.rounds);
        member.learning_rate = options.learning_rate;
        member.trees = member.booster.grow_round(options, member.plan.recipe.row_share, helper);
      });
      for (Member* member : due) ++member->rounds, add(*member);
    }
    if (steps == 0) add_constant();

    if (!validation_) return model_.finish(rounds_);
    size_t best = 1;
    for (size_t round = 2; round <= rounds_; ++round) {
      if (history_.error(round) < history_.error(best)) best = round;
    }
    return model_.finish(best);
  }

 private:
  struct Member {
    Member(const PlannedBooster& planned, BoostingProblem& problem, const Fold& fold, Random random,
           Worker& worker)
        : plan(planned), booster(problem, fold, random, worker) {}

    const PlannedBooster& plan;
    FoldBooster booster;
    size_t rounds = 0;
    // These three are of its latest round.
    std::vector<FlatTree> trees;
    double learning_rate = 0;
    Numbers before;  // the scores that it started from
  };

  // A model has at least one round, so a constant is a round of single leaves that add nothing.
  void add_constant() {
    Member& member = members_.front();
    BoosterOptions options = member.plan.at(0);
    options.tree.max_depth = 0, options.learning_rate = 0;
    member.before = rows_.scores;
    member.trees = member.booster.grow_round(options, 1, worker_);
    add(member);
  }

  void add(Member& member) {
    const Numbers& after = member.booster.rows().scores;
    for (size_t k = 0; k < member.trees.size(); ++k) {
      const double shift = rounds_ == 0 ? choice_.shifts[k] : 0;
      for (size_t i = k * rows_.count; i < (k + 1) * rows_.count; ++i)
        rows_.scores[i] += (after[i] - member.before[i]) * share_ + shift;
      for (FlatNode& node : member.trees[k].nodes) {
        if (node.is_leaf()) node.value = node.value * share_ + objective_.to_model(shift);
      }
      // Short steps find the same gain in many rounds, so importance counts it by the step's
      // length.
      for (double& gain : member.trees[k].gains) gain *= std::min(1.0, member.learning_rate);
    }
    if (validation_)
      add_round(member.trees, validation_->table, objective_, validation_->rows, worker_);
    for (FlatTree& tree : member.trees) model_.add(std::move(tree));
    ++rounds_;
    record_losses();
  }

  // Without a validation set, the validation loss is the mean of the trials' at the same stage.
  void record_losses() {
    update_predictions(objective_, rows_, worker_);
    history_.add_training(rows_, problem_.weights, worker_);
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
    if (problem_.shows_losses) history_.show(worker_.pool);
  }

  BoostingProblem& problem_;
  const Objective& objective_;
  const Choice& choice_;
  ValidationSet* const validation_;
  History& history_;
  Worker& worker_;
  const Fold all_;
  const double share_;  // of each booster in the mean
  ScoredRows rows_;     // with the scores of the mean
  BoostedModel model_;
  std::deque<Member> members_;
  size_t rounds_ = 0;
};

}  // namespace

Ensemble grow_boosters(BoostingProblem& problem, const Choice& choice, ValidationSet* validation,
                       History& history, Worker& worker) {
  return Blend(problem, choice, validation, history, worker).grow();
}

}  // namespace vectorforge
