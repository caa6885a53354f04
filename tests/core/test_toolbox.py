import re
from pathlib import Path

import numpy as np
import pytest

from chalknet.core import Refusal
from chalknet.core import toolbox as tb

PAGE = (Path(__file__).parents[2] / "docs" / "toolbox.md").read_text(encoding="utf-8")
P, T = "[2 1 -2 -1; 2 -2 2 1]", "[0 1 0 1]"


@pytest.mark.parametrize("number", [0, 1], ids=["2-1", "2-2"])
def test_the_course_examples_print_what_the_docs_say(number, capsys):
    program, printed = re.findall(r"```python\n(.*?)```\s*```text\n(.*?)```", PAGE, re.DOTALL)[number]
    exec(program, {})
    assert capsys.readouterr().out == printed


def test_the_user_guides_perceptron_and_linear_classifier():
    # MathWorks, Neural Network Toolbox User's Guide: Perceptrons, and Linear Classification.
    untrained = tb.newp(tb.minmax(P), 1)
    net = tb.train(untrained, P, T)
    assert (net.IW[1, 1].tolist(), net.b[1].tolist()) == ([[-2, -3]], [[1]])
    assert not untrained.IW[1, 1].any()
    net = tb.newlin(tb.minmax(P), 1)
    net.trainParam.goal = 0.1
    net = tb.train(net, P, T)
    assert (net.tr.epochs, net.IW[1, 1].round(4).tolist()) == (64, [[-0.0615, -0.2194]])


def test_newlind():
    np.testing.assert_allclose(tb.sim(tb.newlind([1, 2, 3], [2, 4.1, 5.9]), [1, 2, 3]), [[2.05, 4, 5.95]])


def test_weights_set_by_hand_and_delays():
    net = tb.newlin([0, 10], 1, [0, 1])
    net.IW[1, 1], net.b[1] = [7, 8], 0
    assert tb.sim(net, [3, 4, 5, 6]).tolist() == [[21, 52, 67, 82]]


@pytest.mark.parametrize("trainer", tb.TRAINERS)
def test_newff_fits_a_curve_in_its_own_units(trainer):
    x = np.linspace(0, 4, 21)
    net = tb.newff(tb.minmax(x), [6, 1], ["tansig", "purelin"], trainer)
    net.trainParam.epochs = 2000
    assert tb.mse(tb.sim(tb.train(net, x, np.sin(x)), x) - np.sin(x)) < 0.02
    assert (tb.init(net, seed=1).LW[2, 1] != net.LW[2, 1]).all()


def test_the_small_functions():
    assert tb.hardlim([[-1, 0], [2, -3]]).tolist() == [[0, 1], [1, 0]]
    assert (tb.hardlims(-1).item(), tb.purelin(-2.5).item(), tb.logsig(0).item()) == (-1, -2.5, 0.5)
    assert (tb.mae([1, -3]), tb.mse([1, -3])) == (2, 5)
    assert tb.learnp([1, -0.8], "[1; 2]", [], [], [], [], 1, [], [], [], [], []).tolist() == [[1, 2]]
    assert tb.learnwh(None, "[1; 2]", e=2, lr=0.25).tolist() == [[0.5, 1]]
    assert tb.learnwh([], "[1; 2]", [], [], [], [], 2, [], [], [], {"lr": 0.5}, []).tolist() == [[1, 2]]
    assert tb.maxlinlr([1, 2]) == pytest.approx(0.9999 / 5)
    assert tb.maxlinlr([1, -1, 0], "bias") == pytest.approx(0.9999 / 3)


@pytest.mark.parametrize("weights", [[1, 2], [3, 0], [0, -1], [2], [1, 2, 0]])
def test_plotpc_draws_where_the_net_input_is_zero(weights):
    figure = tb.plotpv(np.arange(len(weights) * 4).reshape(-1, 4), "[0 1 0 1; 0 0 1 1]")
    *classes, boundary = tb.plotpc(weights, -3, figure).data
    assert len({trace.marker.symbol for trace in classes}) == 4
    places = np.array([boundary[axis] for axis in "xyz"[: len(weights)]], dtype=float)
    np.testing.assert_allclose(np.tensordot(weights, places, 1), 3)


def test_mistakes_are_named():
    net = tb.newp(tb.minmax(P), 1)
    with pytest.raises(Refusal, match="column per sample"):
        tb.sim(net, tb.matrix(P).T)
    with pytest.raises(Refusal, match="T: "):
        tb.train(net, P, [0, 1])
    with pytest.raises(Refusal, match="tansig"):
        tb.newff([0, 1], [2, 1], ["tanh", "purelin"])
    with pytest.raises(AttributeError):
        net.trainParam.epoch = 5
