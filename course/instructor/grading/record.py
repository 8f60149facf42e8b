"""What the grader knows about one student's hand-in of one lesson, beyond nbgrader's marks."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from course.engine.verdict import Verdict
from course.errors import CourseError

FORMAT = 1

Status = Literal["graded", "repaired", "needs-attention", "missing"]


@dataclass
class Origin:
    """Who handed the work in, and through which system."""

    name: str = ""
    system: Literal["", "canvas", "moodle"] = ""
    id: str = ""  # Canvas's user id or Moodle's participant id
    prefix: str = ""  # how that system names the student's files, and so their feedback
    upload: int = 0  # Canvas's highest attachment id, which rises with each resubmission
    seconds_late: float = 0  # as that system reports it; 1 where it says only "late"
    digest: str = ""  # of the files as they were last taken in


@dataclass
class Assessment:
    """The result of grading the files."""

    status: Status = "missing"
    fingerprint: str = ""  # of the files, the lesson and the checks that gave this result
    notebook: str = ""  # the file that was graded
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    flags: list[str] = field(default_factory=list)  # for the instructor alone
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # cell id -> what the student wrote there
    unused: dict[str, str] = field(default_factory=dict)  # file -> why it was not graded

    @property
    def scored(self) -> bool:
        return self.status in ("graded", "repaired")


@dataclass
class Record:
    student: str
    origin: Origin = field(default_factory=Origin)
    assessment: Assessment = field(default_factory=Assessment)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "Record":
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise CourseError("A newer svm-course wrote this gradebook. Upgrade before you use it.")
        verdicts = {name: Verdict.from_dict(v) for name, v in stored["assessment"]["verdicts"].items()}
        assessment = Assessment(**{**stored["assessment"], "verdicts": verdicts})
        return cls(stored["student"], Origin(**stored["origin"]), assessment)
