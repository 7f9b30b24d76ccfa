"""A lender's points scorecard: read from its table or from PMML, and copied into one small tree for each field."""
