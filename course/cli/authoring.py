"""Commands that turn the masters into what students receive."""

import click

from course.cli.options import course_option
from course.errors import CourseError
from course.instructor.directory import CourseDirectory


@click.command(epilog="Example: svm-course build --check")
@click.argument("lessons", nargs=-1)
@click.option("--check", is_flag=True, help="Change nothing; fail if a file is out of date.")
@click.option("--force", is_flag=True, help="Discard edits made to answer cells and test cells.")
@course_option
def build(lessons: tuple[str, ...], check: bool, force: bool, course: CourseDirectory) -> None:
    """Write solutions/ into source/ and generate release/, for some LESSONS or all."""
    from course.instructor.build import build

    stale = build(course, [course.lesson(name) for name in lessons or course.lessons], not check, force)
    if check and stale:
        raise CourseError(f"Out of date: {', '.join(stale)}. Run `svm-course build`.")
    click.echo("\n".join(f"Updated {path}" for path in stale) or "Everything is up to date.")
