"""Classes that sign in to the server."""
