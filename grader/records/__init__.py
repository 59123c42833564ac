"""The plain data that passes between stages: Submission, Outcome and Report."""
