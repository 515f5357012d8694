"""A rewrite of a BERT's exported graph: each layer's attention, some fifty small operators, becomes three."""

import onnx
from onnx import TensorProto
from onnx.helper import make_node

from negfocus.model.files import SCALE
from negfocus.model.onnx_backend import INTEGERS, STACKED

_QUERY = f"self.query.weight{INTEGERS}"
_PARTS = ("query", "key", "value")


def fuse_attention(graph: onnx.GraphProto, heads: int) -> None:
    """After `use_integers`. It drops the padding mask, since the CPU path takes sentences one by one."""
    products = {node.input[1]: node for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    makers = {name: node for node in graph.node for name in node.output}
    weights = {weight.name: weight for weight in graph.initializer}
    nodes = list(graph.node)
    for name in (name for name in products if name.endswith(_QUERY)):
        layer, width = name.removesuffix(_QUERY), weights[name].dims[0]
        mixed = products[f"{layer}output.dense.weight{INTEGERS}"].input[0]
        last = makers[mixed] if makers[mixed].op_type == "Reshape" else makers[makers[mixed].input[0]]  # past damping
        weight, bias = (STACKED.join(f"{layer}self.{part}.{kind}" for part in _PARTS) for kind in ("weight", "bias"))
        graph.initializer.add(name=weight + INTEGERS, data_type=TensorProto.INT8, dims=[width, 3 * width])
        graph.initializer.add(name=weight + SCALE, data_type=TensorProto.FLOAT, dims=[3 * width])
        graph.initializer.add(name=bias, data_type=TensorProto.FLOAT, dims=[3 * width])
        inputs, parts = (
            [products[name].input[0], weight + INTEGERS, weight + SCALE, "", bias],
            [layer + p for p in _PARTS],
        )
        place = next(i for i, node in enumerate(nodes) if node is last or node.output == last.output)
        nodes[place : place + 1] = [
            make_node("DynamicQuantizeMatMul", inputs, [layer], domain=products[name].domain),
            make_node("Split", [layer], parts, axis=-1),
            make_node("MultiHeadAttention", parts, last.output, domain=products[name].domain, num_heads=heads),
        ]
    _keep_needed(graph, nodes)


def _keep_needed(graph: onnx.GraphProto, nodes: list[onnx.NodeProto]) -> None:
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(filter(None, node.input))
            kept.append(node)
    weights = [weight for weight in graph.initializer if weight.name in needed]
    graph.ClearField("node")
    graph.ClearField("initializer")
    graph.node.extend(reversed(kept))
    graph.initializer.extend(weights)
