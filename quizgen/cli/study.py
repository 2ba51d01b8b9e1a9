"""Commands for learners."""

import typer

commands = typer.Typer()
