"""Ways round what OR-Tools' own classes lack: quick reading, and pickling."""

from __future__ import annotations

import io
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cloudpickle
from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python import cp_model

from cpknight.cpsat.expressions import flatten


def as_message(cp: cp_model.CpModel) -> CpModelProto:
    """A copy as a protobuf message. It reads five times as fast as `cp.proto`, and is safe to read."""
    return CpModelProto.FromString(as_bytes(cp))


def as_bytes(cp: cp_model.CpModel) -> bytes:
    with TemporaryDirectory() as folder:
        file = Path(folder, "model.pb")  # The only binary form that OR-Tools gives is a file.
        cp.export_to_file(str(file))
        return file.read_bytes()


def pickled(cp: cp_model.CpModel, state: Any) -> tuple[str, bytes]:
    """A native model as text, and any state that refers to it or to its variables."""

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: Any) -> Any:
            if value is cp:
                return "model"
            if isinstance(value, cp_model.IntVar | cp_model.NotBooleanVariable):
                return value.index
            if isinstance(value, cp_model.LinearExpr) and value.is_integer():
                flat = flatten(value)
                return [variable.index for variable in flat.vars], list(flat.coeffs), flat.offset
            return None

    file = io.BytesIO()
    Pickler(file).dump(state)
    return str(cp.proto), file.getvalue()


def unpickled(cp: cp_model.CpModel, text: str, data: bytes) -> Any:
    """The state, which now refers to `cp`. That must be empty, and is filled."""
    cp.proto.parse_text_format(text)
    cp.rebuild_constant_map()
    variable = cp.get_int_var_from_proto_index

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: Any) -> Any:
            if key == "model":
                return cp
            if isinstance(key, int):
                return variable(key) if key >= 0 else ~variable(~key)
            indices, factors, offset = key
            return cp_model.LinearExpr.weighted_sum(list(map(variable, indices)), factors) + offset

    return Unpickler(io.BytesIO(data)).load()
