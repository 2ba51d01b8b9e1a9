"""Content as HTML. Everything passes through Jinja with escaping on, so text stays text."""
