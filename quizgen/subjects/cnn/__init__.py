"""Convolutional networks: exact layer arithmetic under right and wrong rules."""

from typing import get_args

from quizgen.bank.registry import Subject
from quizgen.bank.source import BUILT_IN
from quizgen.subjects.cnn import (
    convolution,
    counts,
    functions,
    layer_table,
    layers,
    network,
    pictures,
    sizes,
    stacks,
    windows,
)
from quizgen.subjects.cnn.mistakes import WRONG_RULES
from quizgen.subjects.cnn.rules import RIGHT

SUBJECT = Subject(
    functions={
        "conv": functions.conv,
        "conv_transpose": functions.conv_transpose,
        "max_pool": functions.pool_maker("max"),
        "avg_pool": functions.pool_maker("average"),
        "global_pool": lambda: layers.GlobalPool(),
        "batch_norm": layers.BatchNorm,
        "relu": lambda: layers.Activation(),
        "flatten": layers.Flatten,
        "dense": functions.dense,
        "enlarged": functions.enlarged,
        "square_shape": layer_table.square_shape,
        "sequential": layer_table.sequential,
        "layer_table": layer_table.layer_table,
        "part_of": network.part_of,
        "padding_picture": pictures.padding_picture,
        "stops_picture": pictures.stops_picture,
        "window_picture": pictures.window_picture,
        "depth_picture": pictures.depth_picture,
        "filters_picture": pictures.filters_picture,
        "field_picture": pictures.field_picture,
        "pool_sums": windows.pool_sums,
        "pool_working": windows.pool_working,
        "convolve_working": convolution.convolve_working,
        "written_products": convolution.written_products,
        "rectify": convolution.rectify,
    },
    ruled_functions={
        "output_size": functions.output_size,
        "kernel_span": functions.kernel_span,
        "padded_size": sizes.padded_size,
        "window_moves": sizes.window_moves,
        "window_places": sizes.window_places,
        "pooled_side": sizes.pooled_side,
        "volume_of": sizes.volume_of,
        "output_shape": stacks.output_shape,
        "row_output": layer_table.row_output,
        "row_parameters": layer_table.row_parameters,
        "widths": stacks.widths,
        "parameters": stacks.parameters,
        "macs": stacks.macs,
        "filter_weights": counts.filter_weights,
        "filter_count": counts.filter_count,
        "bias_count": counts.bias_count,
        "conv_macs": counts.conv_macs,
        "receptive_field": stacks.receptive_field,
        "wider_field": stacks.wider_field,
        "jump_after": stacks.jump_after,
        "pool": windows.pool,
        "pool_window": windows.pool_window,
        "pool_value": windows.pool_value,
        "convolve": convolution.convolve,
        "kernel_window": convolution.kernel_window,
        "window_products": convolution.window_products,
        "product_sum": convolution.product_sum,
        "add_maps": convolution.add_maps,
        "with_output": convolution.with_output,
    },
    value_types=(
        *get_args(layers.Layer),
        *(layers.ConvTranspose, layer_table.DrawnNetwork, layer_table.LayerTable),
        *(network.Network, network.NamedLayer, network.Merge, network.Excerpt, network.TracedLayer),
    ),
    rules=RIGHT,
    mistakes=WRONG_RULES,
    mistakes_folder=BUILT_IN / "mistakes",
    attributes=frozenset(
        {
            "name",
            "input",
            "output",
            "layers",
            "spatial",
            "diagram",
            "description",
            "is_whole",
            "size_hint",
            "parameter_hint",
        }
        | {"size_working", "parameter_working", "mac_working", "field_working"}
        | {"halves", "size_sum", "parameter_sum", "mac_sum", "growth_sum", "stride_product"}
        | {"terms", "kind", "window", "filters", "units", "lacks_bias", "label"}
    ),
)
