"""Mail and webhooks, from the step that causes one to its delivery."""
