"""The `svm-course` command. Each subcommand imports its machinery only when it runs."""

import os
import sys
import sysconfig
from typing import Any

import click

from course.cli import authoring, grading, learning
from course.errors import CourseError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CourseError as error:
            raise click.ClickException(str(error)) from None
        except click.UsageError as error:
            command = (error.ctx or context).command_path
            raise click.UsageError(f"{error.format_message()} See `{command} --help`.") from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            cure = "Check the path, its permissions and the free disk space."
            raise click.ClickException(f"{where}{error.strerror or error}. {cure}") from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="svm-course")
def main() -> None:
    """A course on linear models, SVMs, kernels and learning theory.

    Students need `start` and `check`. The other commands are for instructors.
    """
    # jsonschema takes seconds to import this optional checker of IRIs, which notebooks never use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # nbgrader and JupyterLab run other programs of this environment, which may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a Windows pipe may lack ✓ and α


for _module in (learning, authoring, grading):
    for _command in _module.COMMANDS:
        main.add_command(_command)
