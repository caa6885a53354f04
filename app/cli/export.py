"""`chalknet export`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from chalknet.app.cli import DIVERGED, files
from chalknet.core.export.formats import FORMATS, Reader, find_format
from chalknet.core.export.work import Work
from chalknet.core.messages import Refusal

BY_SUFFIX = {
    ".json": "json",
    ".py": "numpy",
    ".m": "matlab",
    ".onnx": "onnx",
    ".html": "report",
    ".sh": "curl",
}
Language = Annotated[Literal["en", "zh"], Option(help="The lab report's language.")]


def format_of(output: Path) -> str:
    """The format that a file's name asks for. A CSV file says which it is in its name."""
    suffix = output.suffix.lower()
    named = [
        name
        for name in ("samples", "errors", "predictions")
        if suffix == ".csv" and name in output.stem.lower()
    ]
    if suffix not in BY_SUFFIX and len(named) != 1:
        raise Refusal(
            "",
            "The name {path} does not say what to write. End it in {endings}.",
            path=output,
            endings=", ".join([*BY_SUFFIX, "samples.csv", "errors.csv", "predictions.csv"]),
        )
    return BY_SUFFIX.get(suffix) or named[0]


def write_export(name: str, work: Work, output: Path, language: str) -> None:
    # What is imported here is slow to load, and most exports do without it.
    chosen, reader = find_format(name, work.kind), Reader(stem=output.stem)
    if language != reader.language:
        from chalknet.app.translations import translate_into

        reader = Reader(language, translate_into(language), stem=output.stem)
    if experiment := chosen.to_train(work):
        from chalknet.app.cli.progress import finish_with_bar
        from chalknet.core.export.film import FilmedRun

        run = FilmedRun(experiment)
        work = run.added_to(work, finish_with_bar(run))
    files.write(output, chosen.file(work, reader))
    if experiment and work.stop == "diverged":
        print("Error: training diverged, so this is a failed run's export.", file=sys.stderr)
        raise Exit(DIVERGED)


def command(
    sources: Annotated[
        list[Path], Argument(help="JSON files: a model, an experiment, or an experiment and its result.")
    ],
    name: Annotated[
        str | None,
        Option(
            "--format",
            "-f",
            help=f"One of: {', '.join(FORMATS)}. By default, what the output's name suggests.",
        ),
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", help="Write here, and not to standard output.")
    ] = files.STANDARD,
    language: Language = "en",
) -> None:
    """Write a model or an experiment in another format. An experiment alone is trained first.

    Example: chalknet export model.json -o net.m
    """
    files.check_output(output, *sources)
    if name is None and output == files.STANDARD:
        raise Refusal("", "Say what to write, with --format or with the name after -o.")
    write_export(name or format_of(output), files.read_work(sources), output, language)
