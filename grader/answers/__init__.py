"""What does not depend on a submission: inputs and expected answers."""
