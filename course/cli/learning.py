"""The student's commands."""

from pathlib import Path

import click

from course.errors import CourseError


@click.command(epilog="Example: svm-course start my-lessons")
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default="my-lessons")
@click.option("--no-launch", is_flag=True, help="Only copy the lessons.")
@click.option(
    "--lab", multiple=True, metavar="OPTION", help="Pass this to JupyterLab, as in --lab=--port=9000."
)
def start(folder: Path, no_launch: bool, lab: tuple[str, ...]) -> None:
    """Copy the lessons to DIR (my-lessons), never overwriting your work, and open JupyterLab."""
    from course.student.start import copy_lessons, launch

    new, kept = copy_lessons(folder)
    click.echo(f"{folder.resolve()}: {len(new)} lessons copied, {len(kept)} already there and left alone.")
    if not no_launch and (status := launch(folder, lab)):
        raise CourseError(f"JupyterLab stopped with status {status}. Its own message is above.")


@click.command(epilog="Example: svm-course check 01_perceptron/01_perceptron.ipynb")
@click.argument("paths", metavar="[NOTEBOOK]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
def check(paths: tuple[Path, ...]) -> None:
    """Run saved notebooks afresh, and show progress and any damage.

    With no NOTEBOOK, it checks those in the current folder and its sub-folders.
    """
    from course.student.check import check, notebooks_under

    failed = False
    for notebook in [found for path in paths or [Path()] for found in notebooks_under(path)]:
        try:
            click.echo(check(notebook) + "\n")
        except CourseError as error:
            click.echo(f"Error: {error}", err=True)
            failed = True
    if failed:
        raise SystemExit(1)


COMMANDS = (start, check)
