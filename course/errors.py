"""The error that the command line shows as one line."""


class CourseError(Exception):
    """A mistake that the user can mend. The message names the cause and the cure."""
