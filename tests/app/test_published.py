"""Results printed in textbooks and manuals, through REST. Each case names its source."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

CASES = json.loads(Path(__file__).with_name("published.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_published_result(client, case):
    def check(actual, expected):
        assert_allclose(actual, expected, atol=case["atol"], rtol=case["rtol"])

    result = client.post("/api/train", json=case["experiment"]).json()
    for name, expected in case["expect"].items():
        if name == "errors":
            check([result["errors"][int(epoch)] for epoch in expected], list(expected.values()))
        elif name == "layers":
            for layer, wanted in zip(result["model"]["layers"], expected, strict=True):
                for part in wanted:
                    check(layer[part], wanted[part])
        elif name == "predict":
            asked = {"model": result["model"], "inputs": expected["inputs"]}
            check(client.post("/api/predict", json=asked).json()["outputs"], expected["outputs"])
        elif name == "outputs":
            check(result["outputs"], expected)
        else:
            assert result[name] == expected
