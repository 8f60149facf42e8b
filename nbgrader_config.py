"""nbgrader's settings for this course. `svm-course` reads them too."""

c = get_config()

c.CourseDirectory.course_id = "svm-course"

# `nbgrader autograde`, `nbgrader generate_feedback` and Formgrader's buttons use the course's own grader.
c.Autograde.pre_convert_hook = "course.instructor.grading.nbgrader_hooks.expect_the_lesson"
c.Autograde.exporter_class = "course.instructor.grading.nbgrader_hooks.Judge"
c.GenerateFeedback.exporter_class = "course.instructor.grading.nbgrader_hooks.Feedback"

# To give late work no marks:
# c.LateSubmissionPlugin.penalty_method = "zero"

# To use nbgrader's exchange on a JupyterHub:
# c.Exchange.root = "/srv/nbgrader/exchange"
