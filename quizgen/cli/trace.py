"""The command that prints a network's layer table."""

from typing import Annotated

import typer

from quizgen.cli import completion, options

commands = typer.Typer()


@commands.command(epilog="Example: quizgen trace lenet-5 --working")
def trace(
    network: Annotated[
        str,
        typer.Argument(
            metavar="NETWORK",
            autocompletion=completion.networks,
            help="A JSON or YAML file, or one of: convnetjs, cnn-explainer, lenet-5, alexnet, vgg-16, resnet-18, "
            "mobilenet-v2.",
        ),
    ],
    working: Annotated[bool, typer.Option("--working", help="Show each layer's sums.")] = False,
    lang: options.Lang = "en",
    as_json: options.Json = False,
) -> None:
    """Work through a network, layer by layer.

    Shows each layer's output shape, parameters, MACs and receptive field.
    """
    from quizgen.app.networks import table_blocks, trace_network

    table = trace_network(network)
    if as_json:
        from msgspec.json import encode

        print(encode(table).decode())
    else:
        from quizgen.render.terminal import make_console, show_blocks

        show_blocks(make_console(), table_blocks(table, lang, working), lang)
