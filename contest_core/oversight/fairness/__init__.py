"""The fairness review at the desk: an overview, stored rounds of FairCAIPI, and the candidate model that they give."""
