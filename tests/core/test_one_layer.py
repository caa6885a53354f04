"""The rules of perceptrons and linear networks, against plain statements of them and against peers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from sklearn.linear_model import Ridge

from chalknet.core import Experiment, Run, train
from chalknet.core.data.presets import preset_experiment


def sample(width, count=40, seed=0):
    random = np.random.default_rng(seed)
    x = random.standard_normal((count, width))
    return (
        x,
        np.column_stack([x, np.ones(count)]),
        x @ random.standard_normal((width, 2)) + random.standard_normal((count, 2)),
    )


def weights(result):
    return result.model.layers[0].matrix


@pytest.mark.parametrize("width", [*range(1, 11), 20])
@pytest.mark.parametrize("rule", ["perceptron", "normalised"])
def test_each_mistake_is_corrected_in_turn(fit, rule, width):
    x, ones, values = sample(width)
    targets, w = np.where(values > 0, 1.0, -1.0), np.zeros((2, width + 1))
    for _ in range(5):
        for row, target in zip(ones, targets, strict=True):
            e = target - np.where(w @ row >= 0, 1, -1)
            w += 0.5 * np.outer(e, row) / (np.linalg.norm(row) if rule == "normalised" else 1)
    result = fit({"inputs": x, "targets": targets}, "perceptron", rule=rule, learning_rate=0.5, epochs=5)
    assert_allclose(weights(result), w, atol=1e-12)
    assert result.errors[-1] == np.mean((targets - np.where(ones @ w.T >= 0, 1, -1)) ** 2)


@pytest.mark.parametrize("width", [*range(1, 11), 20])
@pytest.mark.parametrize("batch", [1, 7, 40])
def test_lms_sums_over_the_batch(fit, batch, width):
    x, ones, targets = sample(width)
    w = np.zeros((2, width + 1))
    for first in [*range(0, 40, batch)] * 3:
        rows = slice(first, first + batch)
        w += 0.004 * (targets[rows] - ones[rows] @ w.T).T @ ones[rows]
    result = fit({"inputs": x, "targets": targets}, "linear", batch=batch, learning_rate=0.004, epochs=3)
    assert_allclose(weights(result), w, atol=1e-12)


@pytest.mark.parametrize("width", [2, 3, 5, 9, 12, 40])
def test_learning_scoring_and_predicting_break_a_tie_alike(fit, width):
    """Tenths on binary inputs leave samples on the line, but for rounding."""
    random = np.random.default_rng(width)
    for rate in [0.1, 0.2, 0.3] * 12:
        x = random.integers(0, 2, (16, width))
        targets = (x @ random.integers(-2, 3, width) >= 0) * 1
        result = fit({"inputs": x, "targets": targets}, "perceptron", learning_rate=rate)
        assert (result.stop, result.errors[-1], result.metrics["train"].accuracy) == ("converged", 0, 1)
        assert [result.model.predict([row]).outputs[0, 0] for row in x] == targets.tolist()


@pytest.mark.parametrize("width", [*range(1, 11), 20])
def test_online_lms_gives_the_same_digits_however_it_is_sliced(width):
    x, _, targets = sample(width)
    training = {"batch": 1, "epochs": 3}
    experiment = Experiment(
        data={"inputs": x, "targets": targets}, network={"kind": "linear"}, training=training
    )
    run = Run(experiment)
    run.begin()
    while run.stop is None:
        run.advance(3)
    assert run.model() == train(experiment).model


def test_the_stable_rate_is_the_edge_of_divergence(fit):
    x, _, targets = sample(3)
    data = {"inputs": 5 * x + 2, "targets": targets}
    edge = fit(data, "linear", learning_rate=1, epochs=0).stable_rate
    assert fit(data, "linear", learning_rate=0.99 * edge, epochs=3000).stop == "epochs"
    assert fit(data, "linear", learning_rate=1.01 * edge, epochs=3000).stop == "diverged"


@pytest.mark.parametrize("batch", [1, 8, "all"])
def test_default_lms_reaches_the_best_line_on_correlated_inputs_in_odd_units(fit, batch):
    x, _, targets = sample(3, 200)
    data = {"inputs": (x + 3 * x[:, :1]) * [1e-4, 1, 1e6] + [0, 2000, 0], "targets": targets * 1e5}
    best = fit(data, "linear", rule="least_squares").metrics["train"].mse
    assert fit(data, "linear", batch=batch).metrics["train"].mse == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("scale", [True, False])
def test_least_squares_fits_timestamps_beside_a_repeated_column(fit, scale):
    k = np.arange(20.0)
    data = {"inputs": np.column_stack([1.7e9 + k, k % 2, 1 - k % 2]), "targets": k + 5 * (k % 2)}
    assert fit(data, {"kind": "linear", "scale": scale}, rule="least_squares").errors[-1] < 1e-10


@pytest.mark.parametrize("scale", [True, False])
def test_least_squares_gives_the_shortest_answer_when_many_fit(fit, scale):
    x, ones, targets = sample(6, 3)
    result = fit({"inputs": x, "targets": targets}, {"kind": "linear", "scale": scale}, rule="least_squares")
    assert_allclose(weights(result), (np.linalg.pinv(ones) @ targets).T, atol=1e-12)
    assert (result.stop, result.epochs) == ("converged", 1)


def test_least_squares_survives_what_the_normal_equations_do_not(fit):
    x = np.vander(np.linspace(0, 1, 60), 12)[:, :-1]
    result = fit({"inputs": x, "targets": x.sum(axis=1) + 1}, "linear", rule="least_squares")
    assert_allclose(weights(result), 1, atol=1e-6)


@pytest.mark.parametrize("training", [{"rule": "least_squares"}, {"rule": "lms", "epochs": 2000}])
def test_l2_decay_is_ridge_regression(fit, training):
    x, _, targets = sample(4)
    result = fit(
        {"inputs": x + 1, "targets": targets}, {"kind": "linear", "scale": False}, l2=0.3, **training
    )
    assert_allclose(result.outputs, Ridge(alpha=0.3 * 40).fit(x + 1, targets).predict(x + 1), atol=1e-9)


def test_the_pocket_never_gets_worse_and_beats_the_plain_rule(fit):
    x, _, values = sample(2, 200)
    data = {"inputs": x, "targets": values[:, 0] > 0}
    pocket = fit(data, "perceptron", rule="pocket", order="given", epochs=60)
    plain = fit(data, "perceptron", epochs=60)
    assert (np.diff(pocket.errors) <= 0).all()
    assert (pocket.errors <= np.minimum.accumulate(plain.errors)).all()
    assert 0 < pocket.errors[-1] < plain.errors[-1]


def test_the_pocket_ends_on_a_separating_line_if_there_is_one(fit):
    result = fit("blobs-3", "perceptron", rule="pocket")
    assert (result.stop, result.errors[-1]) == ("converged", 0)


def test_hebb_with_decay_forgets_old_samples(fit):
    x, ones, targets = sample(3, 10)
    result = fit({"inputs": x, "targets": targets}, "linear", rule="hebb", learning_rate=0.5, decay=0.2)
    assert_allclose(weights(result), 0.5 * (targets.T * 0.8 ** np.arange(9, -1, -1)) @ ones)


def test_hebb_fails_on_correlated_patterns_where_lms_succeeds(fit):
    assert fit("correlated", "linear", rule="hebb").metrics["train"].accuracy < 0.7
    assert fit("correlated", "linear").metrics["train"].accuracy == 1


@pytest.mark.parametrize("data", ["and", "or", "blobs-3"])
def test_right_or_wrong_is_enough_to_learn_from(fit, data):
    assert all(
        fit(data, "perceptron", rule="reward", seed=seed).metrics["train"].accuracy == 1 for seed in range(5)
    )


def test_one_rewarded_or_penalised_step(fit):
    """From zero p is ½, so a reward steps η/2 towards the target, and a penalty λ of that."""
    data = {"inputs": [[2]], "targets": [1]}
    steps = {
        tuple(
            weights(
                fit(data, "perceptron", rule="reward", learning_rate=1, penalty=0.1, epochs=1, seed=seed)
            )[0]
        )
        for seed in range(20)
    }
    assert steps == {(1, 0.5), (0.1, 0.05)}


def test_delays_identify_a_filter_newest_input_first(fit):
    u = np.random.default_rng(0).standard_normal(100)
    data = {"inputs": u, "targets": lfilter([0.5, 0, -2], [1], u)}
    result = fit(data, {"kind": "linear", "delays": [2, 0, 1]}, rule="least_squares")
    assert_allclose(weights(result), [[0.5, 0, -2, 0]], atol=1e-12)
    assert_allclose(result.model.predict(u).outputs, result.outputs)


def test_feedback_identifies_a_recursive_filter_and_runs_freely(fit):
    u, fresh = np.random.default_rng(0).standard_normal((2, 100))
    data = {"inputs": u, "targets": lfilter([1], [1, -0.6, 0.2], u)}
    result = fit(data, {"kind": "linear", "feedback": [1, 2]}, rule="least_squares")
    assert_allclose(weights(result), [[1, 0.6, -0.2, 0]], atol=1e-12)
    assert_allclose(
        result.model.predict(fresh).outputs[:, 0], lfilter([1], [1, -0.6, 0.2], fresh), atol=1e-10
    )


def test_noise_cancelling_leaves_the_signal_as_its_error(fit):
    experiment = preset_experiment("noise-cancelling")
    result = fit(experiment.data, experiment.network, **dict(experiment.training))
    left = (experiment.data.targets - result.outputs)[:, 0]
    assert np.corrcoef(left, np.sin(np.arange(300) * np.pi / 25))[0, 1] > 0.98


def test_features_come_in_the_documented_order(fit):
    x = sample(3)[0]
    made = np.column_stack([x, x**2, x[:, 0] * x[:, 1], x[:, 0] * x[:, 2], x[:, 1] * x[:, 2], np.sin(x)])
    network = {"kind": "linear", "features": ["sines", "product", "squares"]}
    result = fit({"inputs": x, "targets": made @ np.arange(12)}, network, rule="least_squares")
    assert_allclose(weights(result)[0], [*range(12), 0], atol=1e-9)
