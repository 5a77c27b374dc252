"""The built-in operators. They use nothing that a user's own package cannot."""
