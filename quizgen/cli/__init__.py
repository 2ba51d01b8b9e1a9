"""The command line: parse, call `app`, show. Heavy imports stay inside each command."""
