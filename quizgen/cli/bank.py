"""Commands that show and check a bank."""

import typer

commands = typer.Typer()
