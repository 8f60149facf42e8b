"""What the lessons' larger experiments need beyond the student's own code."""
