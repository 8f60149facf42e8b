"""Takes a repaired notebook from top to bottom, and has each exercise judged where its test cell stands."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field

from course.engine.calling import Student
from course.engine.verdict import Verdict
from course.notebooks.repair import Part, Repaired
from course.runner.launch import Launcher
from course.runner.plan import Plan
from course.runner.remote import RemoteStudent

Judge = Callable[[Student, str], Verdict]


@dataclass
class Walked:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    sought: set[str] = field(default_factory=set)


def walk(
    notebook: Repaired, files: Mapping[str, bytes], launcher: Launcher, judge: Judge, all_cells: bool = False
) -> Walked:
    """`files` are those that lay beside the notebook. `all_cells` runs demonstrations even if none matters."""
    plan, walked = Plan(notebook.parts), Walked()
    roles = {"setup", "answer", "own-code"} | (
        {"demo"} if all_cells or plan.needs_demonstrations() else set()
    )
    tests = [part for part in notebook.parts if part.role == "test"]

    def retry(applies: Callable[[Part], bool], reason: str) -> None:
        for test in tests:
            before = walked.verdicts[test.exercise]
            if before.outcome != "passed" and applies(test):
                again = judge(student, test.exercise)
                if again.score(100) > before.score(100):
                    walked.verdicts[test.exercise] = again
                    walked.repairs.append(f"`{test.exercise}` {reason}.")

    with closing(RemoteStudent(launcher, files)) as student:
        for part in notebook.parts:
            if part.role == "test":
                walked.verdicts[part.exercise] = judge(student, part.exercise)
            elif part.role in roles and (reason := student.run(part.source)) and part.role != "demo":
                first_line = part.source.strip().partition("\n")[0][:40]
                walked.repairs.append(f"The cell `{first_line}` {reason}; only its definitions were kept.")
        retry(plan.changes_later, "needs a cell below its test, so it was checked at the end")
        if any(map(plan.overwrites_setup, tests)):
            student.run(next(part.source for part in notebook.parts if part.role == "setup"))
            retry(plan.overwrites_setup, "was checked after restoring a name that the setup cell supplies")
    walked.sought = student.sought
    return walked
