"""`chalknet lessons`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from chalknet.app.lessons.files import LessonFile, files_in
from chalknet.app.lessons.review import review
from chalknet.core.messages import Refusal


def command(path: Annotated[Path, Argument(exists=True, help="A lesson file, or a folder of them.")]) -> None:
    """Run each lesson's experiments, and check its figures and its challenge."""
    files = list(files_in(path).values()) if path.is_dir() else [LessonFile(path)]
    if not files:
        raise Refusal("", "There is no .toml file in {folder}.", folder=path)
    faulty = False
    for file in files:
        try:
            faults = [f"{file.path.name}, {fault}" for fault in review(file.read())]
        except Refusal as refusal:
            faults = [str(refusal)]
        faulty |= bool(faults)
        print("\n".join(faults) or f"{file.path.name}: all is true", flush=True)
    if faulty:
        raise Exit(1)
