"""Rewrites of an exported graph that make ONNX Runtime multiply in 8 bits."""

from collections.abc import Container

import onnx
from onnx import TensorProto
from onnx.helper import make_node

from negfocus.model.files import DAMPING, SCALE
from negfocus.model.onnx_backend import INTEGERS, TOP

_RUNTIME = "com.microsoft"


def use_integers(model: onnx.ModelProto, damped: Container[str]) -> None:
    """In the LSTMs and in the transformer's linear layers."""
    _linear_layers(model.graph, damped)
    nodes = [new for node in model.graph.node for new in (_lstm(node) if node.op_type == "LSTM" else [node])]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    model.opset_import.add(domain=_RUNTIME, version=1)


def _linear_layers(graph: onnx.GraphProto, damped: Container[str]) -> None:
    """A Transpose, a MatMul and an Add become one operator, whose integers the loader supplies."""
    weights = {weight.name: weight for weight in graph.initializer if weight.name.startswith("words.transformer.")}
    makers = {name: node for node in graph.node for name in node.output}
    for add in [node for node in graph.node if node.op_type == "Add" and node.input[0] in weights]:
        product = makers.get(add.input[1])
        transpose = makers.get(product.input[1]) if product and product.op_type == "MatMul" else None
        if not product or not transpose or transpose.input[0] not in weights:
            continue
        weight = weights[transpose.input[0]]
        if weight.name + DAMPING in damped:
            product.op_type, product.input[1] = "Mul", weight.name + DAMPING
            graph.initializer.add(name=weight.name + DAMPING, data_type=TensorProto.FLOAT, dims=weight.dims[1:])
            source = product.output[0]
        else:
            source = product.input[0]
            graph.node.remove(product)
        add.op_type, add.domain = "DynamicQuantizeMatMul", _RUNTIME
        add.input[:] = [source, weight.name + INTEGERS, weight.name + SCALE, "", add.input[0]]
        graph.initializer.add(name=weight.name + INTEGERS, data_type=TensorProto.INT8, dims=weight.dims[::-1])
        graph.initializer.add(name=weight.name + SCALE, data_type=TensorProto.FLOAT, dims=weight.dims[:1])
        graph.initializer.remove(weight)
        graph.node.remove(transpose)


def _lstm(node: onnx.NodeProto) -> list[onnx.NodeProto]:
    """The graph already reorders torch's gates, so it rounds them too. The runtime does both once, at load."""
    nodes: list[onnx.NodeProto] = []

    def add(operator: str, *inputs: str, **attributes: object) -> str:
        name = f"{node.name}/{len(nodes)}"
        nodes.append(make_node(operator, inputs, [name], **attributes))  # type: ignore[arg-type]
        return name

    inputs = [*node.input, *[""] * (8 - len(node.input))]
    for place in (1, 2):
        matrix = add("Transpose", inputs[place], perm=[0, 2, 1])  # (1, inputs, gates)
        largest = add("ReduceMax", add("Abs", matrix), axes=[1], keepdims=0)
        largest = add("Max", largest, add("Constant", value_float=1e-8))
        scale = add("Div", largest, add("Constant", value_float=float(TOP)))
        inputs[place] = add("Cast", add("Round", add("Div", matrix, scale)), to=TensorProto.INT8)
        inputs += [scale, add("Cast", add("Sub", scale, scale), to=TensorProto.INT8)]
    lstm = make_node("DynamicQuantizeLSTM", inputs, node.output, node.name, domain=_RUNTIME)
    lstm.attribute.extend(node.attribute)
    return [*nodes, lstm]
