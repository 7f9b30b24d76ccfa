"""One screen with a decision, its explanations and the grounds against it. Applicant and officer share it."""
