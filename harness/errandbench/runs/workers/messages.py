"""What a process and its workers send each other: pickles, each after its length."""

import io
import marshal
import pickle
import sys
from types import CellType, FunctionType
from typing import IO, Any

_LENGTH_BYTES = 8


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Many solvers are nested functions, which pickle refuses. Both ends run the same Python and the same code."""
        if not (isinstance(value, FunctionType) and "<" in value.__qualname__):
            return NotImplemented
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        code, module = marshal.dumps(value.__code__), value.__globals__["__name__"]
        return _function, (code, module, captured, value.__defaults__, value.__kwdefaults__)


def _function(code: bytes, module: str, captured: list[Any], defaults: Any, keyword_defaults: Any) -> FunctionType:
    __import__(module)
    made = FunctionType(marshal.loads(code), vars(sys.modules[module]), None, defaults, tuple(map(CellType, captured)))
    made.__kwdefaults__ = keyword_defaults
    return made


def packed(value: Any) -> bytes:
    content = io.BytesIO()
    _Pickler(content, pickle.HIGHEST_PROTOCOL).dump(value)
    return content.getvalue()


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """None once the other end has gone."""
    header = pipe.read(_LENGTH_BYTES)
    if len(header) < _LENGTH_BYTES:
        return None
    message = pipe.read(int.from_bytes(header))
    return message if len(message) == int.from_bytes(header) else None
