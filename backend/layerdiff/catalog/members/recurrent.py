"""Recurrent layers and their cells."""

from layerdiff.catalog.members.options import (
    UNKNOWN,
    Members,
    Options,
    Rule,
    Undecided,
    is_opaque,
    require,
)

_GATES = {"LSTM": 4, "GRU": 3, "RNN_TANH": 1, "RNN_RELU": 1}
_CELL_GATES = {"LSTMCell": 4, "GRUCell": 3, "RNNCell": 1}


def _times(factor: float | None, size: float | None) -> object:
    return UNKNOWN if factor is None or size is None else factor * size


def _mode(options: Options) -> object:
    if options.layer == "RNNBase":
        return options["mode"]
    if options.layer != "RNN":
        return options.layer
    options.choice("nonlinearity", "tanh", "relu")
    nonlinearity = options["nonlinearity"]
    return f"RNN_{nonlinearity.upper()}" if type(nonlinearity) is str else UNKNOWN


def _check(options: Options) -> None:
    dropout = options["dropout"]
    if type(dropout) is str:
        raise Undecided
    rate = options.number("dropout")
    usable = rate is None or (0 <= rate <= 1 and type(rate) is not bool)
    require(usable, "dropout must be a number from 0 to 1")
    for name in ("bias", "batch_first"):
        usable = is_opaque(options[name]) or type(options[name]) is bool
        require(usable, f"{name} must be a bool", "TypeError")
    for name in ("input_size", "hidden_size", "num_layers"):
        size = options.number(name)
        if name != "num_layers":
            require(type(size) is not float, f"{name} must be an int, not float", "TypeError")
        require(size is None or size > 0, f"{name} must be positive")


def recurrent(options: Options) -> Members:
    mode = _mode(options)
    _check(options)
    hidden = options.number("hidden_size")
    projection = options.number("proj_size") if "proj_size" in options.values else 0
    if projection is None:
        raise Undecided
    usable = projection >= 0 and (hidden is None or projection < hidden)
    require(usable, "proj_size must be at least 0 and less than hidden_size")
    if options.layer == "RNNBase":
        require(is_opaque(mode) or type(mode) is str, "mode must be a string", "TypeError")
        options.choice("mode", *_GATES)
    gates = 1 if options.layer == "RNN" else _GATES[mode] if type(mode) is str else None
    rows, state = _times(gates, hidden), projection or hidden
    suffixes = ("", "_reverse") if options.flag("bidirectional") else ("",)
    found: Members = {}
    for layer in range(options.count("num_layers")):
        inputs = _times(len(suffixes), state) if layer else options["input_size"]
        weights = {
            "weight_ih": options.weight(rows, inputs),
            "weight_hh": options.weight(rows, UNKNOWN if state is None else state),
        }
        if options.flag("bias"):
            weights["bias_ih"] = weights["bias_hh"] = options.weight(rows)
        if projection:
            weights["weight_hr"] = options.weight(projection, options["hidden_size"])
        for suffix in suffixes:
            found |= {f"{name}_l{layer}{suffix}": weight for name, weight in weights.items()}
    rate = options.number("dropout")
    dropout = UNKNOWN if rate is None else float(rate)
    return found | {"mode": mode, "dropout": dropout, "proj_size": projection}


def cell(options: Options) -> Members:
    gates = _CELL_GATES.get(options.layer) or options.number("num_chunks")
    rows = _times(gates, options.number("hidden_size"))
    return {
        "weight_ih": options.weight(rows, options["input_size"]),
        "weight_hh": options.weight(rows, options["hidden_size"]),
        "bias_ih": options.weight_if("bias", rows),
        "bias_hh": options.weight_if("bias", rows),
    }


RULES: dict[str, Rule] = {"RNNBase": recurrent, "RNNCellBase": cell}
