"""An Optuna study prunes fits through a callback."""

import pytest
from sklearn.datasets import make_friedman1

import vectorforge_py as vf

pytestmark = pytest.mark.new_peer


def test_a_study_prunes_the_slow_learners():
    import optuna

    X, y = make_friedman1(900, noise=1, random_state=0)

    def objective(trial):
        def prune(state):
            trial.report(state.validation, state.round)
            if trial.should_prune():
                raise optuna.TrialPruned

        model = vf.GradientBoosting(30, 3, trial.suggest_float("rate", 1e-3, 0.3, log=True))
        model.fit(X[:600], y[:600], validation=(X[600:], y[600:]), callbacks=[prune])
        return model.history()["validation"].iloc[-1]

    study = optuna.create_study(pruner=optuna.pruners.MedianPruner(2, n_warmup_steps=5))
    for rate in 0.2, 0.1, 0.001, 0.3:
        study.enqueue_trial({"rate": rate})
    study.optimize(objective, n_trials=4)
    assert [trial.state.name for trial in study.trials] == [*["COMPLETE"] * 2, "PRUNED", "COMPLETE"]
    assert [trial.last_step for trial in study.trials] == [30, 30, 5, 30]
