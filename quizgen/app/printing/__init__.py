"""From a blueprint to an exam's folder."""
