"""One person: from their record and claims to explanations, findings and a verdict."""
