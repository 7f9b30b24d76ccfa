"""What can overturn a decision: rival models, corrected data, and unseen evidence (Theorems 4 to 6)."""
