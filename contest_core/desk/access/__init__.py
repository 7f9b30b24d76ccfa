"""Who may come in: accounts, keys, sessions, and the limits on guessing."""
