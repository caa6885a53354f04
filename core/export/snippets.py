"""An experiment as a command or a program that runs it again."""

import shlex

import orjson

from chalknet.core.experiment import Experiment

# Longer data goes to curl on standard input, since a single argument is limited in length.
LONGEST_ARGUMENT = 30_000


def to_curl(experiment: Experiment, address: str) -> str:
    """For a POSIX shell. `address` is the server's, with no final slash."""
    body = experiment.model_dump_json(exclude_unset=True, exclude_none=True)
    command = f"curl {shlex.quote(address + '/api/train')} -H 'content-type: application/json'"
    if len(body) <= LONGEST_ARGUMENT:
        return f"{command} \\\n  -d {shlex.quote(body)}\n"
    # JSON is one line that begins with a brace, so nothing in it can end the here-document.
    return f"{command} --data-binary @- <<'END'\n{body}\nEND\n"


def to_python(experiment: Experiment) -> str:
    lines = ["from chalknet.core import Experiment, train", "", "experiment = Experiment("]
    for part, fields in orjson.loads(
        experiment.model_dump_json(exclude_unset=True, exclude_none=True)
    ).items():
        lines += [
            f"    {part}={{",
            *(f"        {name!r}: {value!r}," for name, value in fields.items()),
            "    },",
        ]
    lines += [
        ")",
        "result = train(experiment)",
        "print(result.stop, result.epochs, result.errors[-1])",
        "print(result.metrics)",
    ]
    return "\n".join(lines) + "\n"
