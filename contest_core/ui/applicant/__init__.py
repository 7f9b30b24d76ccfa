"""The parts of the applicant's pages."""
