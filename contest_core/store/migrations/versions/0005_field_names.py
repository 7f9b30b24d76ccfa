"""Accepted corrections are tagged with the field's name instead of its label."""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    """Revision 0008 writes those tags."""
