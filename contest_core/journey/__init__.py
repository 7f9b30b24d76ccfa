"""A visitor's session: their draft, the changes to it, and the documents that they have attached."""
