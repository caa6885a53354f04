"""The manual's examples of reading, exporting and the command line run as they are typed in a clone."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from chalknet.app.cli import main

ROOT = Path(__file__).parents[2]


def example(page, language="sh"):
    (found,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    return found


def output_of(command, server):
    command = command.replace("http://127.0.0.1:8000", server)
    return subprocess.run(["sh", "-c", command], cwd=ROOT, capture_output=True, check=True).stdout


def test_the_command_line(tmp_path, monkeypatch):
    (tmp_path / "core").symlink_to(ROOT / "core")
    monkeypatch.chdir(tmp_path)
    for line in example("cli.md").splitlines():
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(line)[1:])
    assert Path("answers.csv").read_text("utf-8").count(",setosa\n") == 50
    assert "= net(P)" in Path("net.m").read_text("utf-8")


def test_reading_a_table(server):
    reply = json.loads(output_of(example("data.md"), server))
    assert (reply["kept"], reply["data"]["target_columns"]) == (150, ["species"])
    exec(example("data.md", "python"), names := {})
    assert names["result"].labels == ["apple", "banana", "apple"]


def test_exporting(server):
    exec(output_of(example("export.md"), server), module := {})
    assert module["classify"]([[-0.3, 0.6], [0.3, -0.6]]) == ["A", "B"]
