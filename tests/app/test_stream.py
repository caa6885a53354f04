import json
import time

import httpx2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

EXAMPLE_2_1 = {"data": {"preset": "example-2-1"}, "network": {"kind": "perceptron"}}
MOONS = {
    "data": {"preset": "moons", "samples": 30},
    "network": {"kind": "bp", "hidden": [8, 8]},
    "training": {"epochs": 12, "validation": 0.2, "test": 0.2},
}
ENDLESS = {
    "data": {"preset": "moons", "samples": 2000},
    "network": {"kind": "bp"},
    "training": {"epochs": 10**6},
}


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def say(self, type, **fields):
        self.connection.send(json.dumps({"type": type, **fields}))

    def until(self, *types):
        """The messages up to and including the next of these types."""
        heard = []
        while not heard or heard[-1]["type"] not in types:
            heard.append(json.loads(self.connection.recv(120), parse_constant=pytest.fail))
        return heard


def opened(server):
    return connect(f"ws{server[4:]}/ws/train", max_size=None, max_queue=None)


@pytest.fixture
def socket(server):
    with opened(server) as connection:
        yield Socket(connection)


def joined(messages, curve="errors", first=0):
    errors = []
    for message in messages:
        if message["type"] == "epochs":
            assert message["first"] == first + len(errors)
            errors += message[curve]
    return errors


@pytest.mark.parametrize(
    "pace", [{}, {"speed": 100}, {"speed": 3000, "unit": "sample"}, {"unit": "correction"}], ids=str
)
def test_every_error_arrives_once_and_the_end_is_the_same_as_rest(server, socket, pace):
    socket.say("start", experiment=MOONS, **pace)
    heard = socket.until("done")
    result = httpx2.post(f"{server}/api/train", json=MOONS).json()
    assert heard[0]["type"] == "started"
    assert heard[-1]["result"] == result
    for curve in ("errors", "validation_errors", "test_errors"):
        assert joined(heard, curve) == result[curve]


def test_a_long_run_streams_every_epoch(socket):
    socket.say(
        "start",
        experiment={
            "data": {"preset": "xor"},
            "network": {"kind": "perceptron"},
            "training": {"epochs": 300_000, "first_epoch": 7},
        },
    )
    heard = socket.until("done")
    assert joined(heard, first=7) == heard[-1]["result"]["errors"]
    assert heard[-1]["result"]["epochs"] == 300_007


def test_each_correction_of_example_2_1_is_sent(socket):
    socket.say("start", experiment=EXAMPLE_2_1, unit="correction", speed=50)
    updates = [(m["epoch"], m["sample"], m["weights"]) for m in socket.until("done") if m["type"] == "update"]
    assert updates == [(0, 2, [-0.6, -0.1, -1]), (1, 0, [-1, pytest.approx(0.8), 0])]


def test_steps_advance_by_exactly_one_unit(socket):
    socket.say("start", experiment=MOONS, paused=True)
    assert socket.until("paused")[-1]["epoch"] == 0
    socket.say("step", unit="sample")
    update, paused = socket.until("paused")
    assert (update["trace"]["position"], paused["epoch"], paused["weights"]) == (1, 0, update["weights"])
    for _ in range(3):
        socket.say("step")
    assert [socket.until("paused")[-1]["epoch"] for _ in range(3)] == [1, 2, 3]
    socket.say("resume")
    assert socket.until("done")[-1]["result"]["epochs"] == 12


def test_pause_holds_and_stop_gives_the_result_so_far(socket):
    socket.say("start", experiment=ENDLESS)
    heard = socket.until("epochs") + socket.until("epochs")
    socket.say("pause")
    heard += socket.until("paused")
    socket.say("advise")
    assert [message["type"] for message in socket.until("advice")] == ["advice"]
    socket.say("stop")
    (done,) = socket.until("done")
    assert (done["result"]["stop"], done["result"]["epochs"]) == ("cancelled", heard[-1]["epoch"])
    assert done["result"]["errors"] == joined(heard)


def test_stopping_mid_epoch_gives_the_last_whole_epoch(socket):
    socket.say("start", experiment=ENDLESS)
    heard = socket.until("epochs") + socket.until("epochs")
    socket.say("stop")
    heard += socket.until("done")
    result = heard[-1]["result"]
    assert joined(heard) == result["errors"]
    assert result["metrics"]["train"]["mse"] == pytest.approx(result["errors"][-1])


def test_a_stop_behind_a_pause_still_breaks_into_the_epoch(socket):
    slow = {"data": {"preset": "moons", "samples": 100_000}, "network": {"kind": "bp", "hidden": [40, 40]}}
    socket.say("start", experiment=slow | {"training": {"rule": "lm"}})
    socket.until("epochs")
    socket.say("pause")
    socket.say("stop")
    assert socket.until("done")[-1]["result"]["epochs"] == 0


def test_a_paced_run_is_never_ahead_of_its_speed_until_that_changes(socket):
    began = time.monotonic()
    socket.say("start", experiment=MOONS, speed=5)
    heard = []
    while len(joined(heard)) < 4:
        heard += socket.until("epochs")
    assert len(joined(heard)) <= 2 + 5 * (time.monotonic() - began)
    socket.say("speed", speed=None)
    assert len([message for message in socket.until("done") if message["type"] == "epochs"]) < 5


def test_a_new_start_replaces_the_run(socket):
    socket.say("start", experiment=ENDLESS, id="old")
    socket.until("epochs")
    socket.say("start", experiment=EXAMPLE_2_1)
    runs = [message["run"] for message in socket.until("done")]
    assert runs == ["old"] * runs.count("old") + [2] * runs.count(2)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("{", []),
        ('{"type": "dance"}', ["type"]),
        ('{"type": "pause"}', ["type"]),
        ('{"type": "speed", "speed": NaN}', ["speed"]),
        (json.dumps({"type": "start", "experiment": {"data": {"preset": "xor"}}}), ["experiment", "network"]),
        (
            json.dumps({"type": "start", "experiment": MOONS | {"training": {"rule": "lms"}}}),
            ["experiment", "training", "rule"],
        ),
    ],
)
def test_the_socket_stays_usable_after_an_error(socket, text, place):
    socket.connection.send(text)
    (error,) = socket.until("error")
    assert (error["status"], error["detail"][0]["loc"]) == (422, place)
    socket.say("start", experiment=EXAMPLE_2_1)
    assert socket.until("done")[-1]["result"]["epochs"] == 3


def test_rounded_weights_still_fit_timestamps(socket):
    x = 1.8e9 + np.arange(40.0)
    data = {"inputs": x.tolist(), "targets": (3 * x).tolist()}
    socket.say(
        "start",
        experiment={
            "data": data,
            "network": {"kind": "bp", "hidden": [20]},
            "training": {"rule": "lm", "epochs": 30},
        },
    )
    started, *_, last, done = socket.until("done")
    into, out = started["scaling"]["inputs"], started["scaling"]["targets"]
    hidden, output = np.reshape(last["weights"][:40], (20, 2)), np.array(last["weights"][40:])
    y = (
        np.tanh(np.outer((x - into["centre"]) / into["spread"], hidden[:, 0]) + hidden[:, 1]) @ output[:-1]
        + output[-1]
    )
    np.testing.assert_allclose(
        y * out["spread"] + out["centre"], np.ravel(done["result"]["outputs"]), atol=0.02, rtol=0
    )


UNITS = st.sampled_from(["epoch", "sample", "correction"])
SPEEDS = st.sampled_from([None, 0.5, 1e4, 0, "fast"])
BLOWS_UP = {
    "data": {"preset": "line"},
    "network": {"kind": "linear"},
    "training": {"learning_rate": 1e12, "batch": 1},
}
MESSAGES = st.one_of(
    st.fixed_dictionaries(
        {
            "type": st.just("start"),
            "experiment": st.sampled_from([EXAMPLE_2_1, MOONS, ENDLESS, BLOWS_UP, {}]),
        },
        optional={"speed": SPEEDS, "unit": UNITS, "paused": st.booleans()},
    ),
    st.fixed_dictionaries({"type": st.sampled_from(["pause", "resume", "stop", "advise", "step"])}),
    st.fixed_dictionaries({"type": st.just("step"), "unit": UNITS}),
    st.fixed_dictionaries({"type": st.just("speed"), "speed": SPEEDS}, optional={"unit": UNITS}),
    st.recursive(
        st.none() | st.floats() | st.text(),
        lambda inner: st.dictionaries(st.just("type"), inner),
        max_leaves=2,
    ),
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.tuples(MESSAGES, st.sampled_from([0, 0.01])), max_size=8))
def test_any_sequence_of_messages_keeps_the_promises(server, messages):
    with opened(server) as connection:
        socket = Socket(connection)
        for message, gap in messages:
            connection.send(json.dumps(message))
            time.sleep(gap)
        socket.say("start", experiment=EXAMPLE_2_1, id="last")
        heard = socket.until("done")
        while heard[-1]["run"] != "last":
            heard += socket.until("done")
    assert heard[-1]["result"]["epochs"] == 3
    for run in {message["run"] for message in heard}:
        own = [message for message in heard if message["run"] == run]
        errors = joined(own)
        assert all(errors == message["result"]["errors"] for message in own if message["type"] == "done")
        assert None not in [*errors, *(weight for message in own for weight in message.get("weights", []))]
