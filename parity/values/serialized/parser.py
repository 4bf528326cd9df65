"""From a stream to a tree of objects. Each object opens with one integer: its type and its flags."""

from parity.values.serialized.altrep import from_state
from parity.values.serialized.streams import BinaryStream, TextStream, encodings_for
from parity.values.serialized.value import NULL, RValue

_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10

_SYMBOL, _PAIRS, _ENVIRONMENT, _CALL, _STRINGS = 1, 2, 4, 6, 16
_BYTECODE, _POINTER, _WEAK, _S4 = 21, 22, 23, 25
_ALTREP, _NULL, _REFERENCE = 238, 254, 255
_ARRAYS = {10: ("LGL", "i4"), 13: ("INT", "i4"), 14: ("REAL", "f8"), 15: ("CPLX", "c16"), 24: ("RAW", "u1")}
_LISTS = {19: "VEC", 20: "EXPR"}
_CHAINS = {_PAIRS: "LIST", _CALL: "LANG", 17: "DOT"}
# With the names of the two parts that follow the environment.
_WITH_ENVIRONMENT = {3: ("CLO", "formals", "body"), 5: ("PROM", "value", "expression")}
_BUILTINS = {7: "SPECIAL", 8: "BUILTIN"}
# A persistent object, a package or a namespace, of which only the name is stored.
_NAMED_ENVIRONMENTS = (247, 248, 249)
# The base and the empty environment, base's namespace and the workspace; a missing argument and no value.
_CONSTANTS = {code: RValue("ENV") for code in (241, 242, 250, 253)} | {
    code: RValue("SYM", "") for code in (251, 252)
}
# Within bytecode: a call that is used again, a later use of it, and cells with attributes.
_SHARED, _SHARED_AGAIN = 244, 243
_CELLS_WITH_ATTRIBUTES = {239: "LIST", 240: "LANG"}
_CELLS = {_PAIRS: "LIST", _CALL: "LANG"} | _CELLS_WITH_ATTRIBUTES
# An attribute cannot be NULL, so an S4 slot that is holds this symbol.
_NULL_SLOT = "\x01NULL\x01"


class Parser:
    def __init__(self, stream: BinaryStream | TextStream) -> None:
        self._stream = stream
        self._integer = stream.integer
        # Symbols, environments and pointers are stored once, and then by their number.
        self._seen: list[RValue] = []
        version, _writer, _oldest_reader = self._integer(), self._integer(), self._integer()
        if version not in (2, 3):
            raise ValueError(f"its format has version {version}")
        self._encodings = encodings_for(
            stream.characters(self._length()).decode() if version == 3 else "utf-8"
        )

    def read(self) -> RValue:
        return self._object(self._integer())

    def _object(self, flags: int) -> RValue:
        code = flags & 0xFF
        # The commonest come first.
        if code == _STRINGS:
            value = RValue("STR", self._stream.strings(self._length(), self._encodings))
        elif code in _ARRAYS:
            name, kind = _ARRAYS[code]
            value = RValue(name, self._stream.array(kind, self._length()))
        elif code in _LISTS:
            value = RValue(_LISTS[code], [self._object(self._integer()) for _ in range(self._length())])
        elif code == _NULL:
            return NULL
        elif code == _REFERENCE:
            return self._referred(flags >> 8 or self._integer())
        else:
            return self._other(code, flags)
        if flags & _HAS_ATTRIBUTES:
            value.attributes = self._attributes()
        return value

    def _referred(self, number: int) -> RValue:
        if not 1 <= number <= len(self._seen):
            raise ValueError("it refers to an object that it does not hold")
        return self._seen[number - 1]

    def _other(self, code: int, flags: int) -> RValue:
        if code in _CHAINS:
            return self._chain(flags)
        if code == _SYMBOL:
            return self._remember(RValue("SYM", self._stream.strings(1, self._encodings)[0] or ""))
        if code in _WITH_ENVIRONMENT:
            return self._function_or_promise(flags)
        if code == _ENVIRONMENT:
            return self._environment()
        if code in _CONSTANTS:
            return _CONSTANTS[code]
        if code in _NAMED_ENVIRONMENTS:
            self._integer()
            self._stream.strings(self._length(), self._encodings)
            return self._remember(RValue("ENV"))
        if code == _ALTREP:
            value = from_state(self.read(), self.read())
            value.attributes = self._attributes()
            return value
        value = self._before_attributes(code)
        if flags & _HAS_ATTRIBUTES:
            value.attributes = self._attributes()
        return value

    def _before_attributes(self, code: int) -> RValue:
        if code in _BUILTINS:
            return RValue(_BUILTINS[code], self._stream.characters(self._length()).decode())
        if code == _BYTECODE:
            self._integer()
            source = self._bytecode({})
            return RValue(source.type, source.content, source.attributes)
        if code == _POINTER:
            pointer = self._remember(RValue("EXTPTR"))
            _protected, _tag = self.read(), self.read()
            return pointer
        if code == _WEAK:
            return self._remember(RValue("WEAKREF"))
        if code == _S4:
            return RValue("S4")
        raise ValueError(f"R has no type {code}")

    def _length(self) -> int:
        length = self._integer()
        if length == -1:
            length = (self._integer() << 32) + (self._integer() & 0xFFFFFFFF)
        if length < 0:
            raise ValueError("a length is negative")
        return length

    def _remember(self, value: RValue) -> RValue:
        self._seen.append(value)
        return value

    def _attributes(self) -> dict[str, RValue]:
        return {name: NULL if value.name == _NULL_SLOT else value for name, value in self.read().items()}

    def _chain(self, flags: int) -> RValue:
        """Each cell holds the next one. They are read in a loop, as there may be very many."""
        chain = RValue(_CHAINS[flags & 0xFF], [])
        while flags & 0xFF in _CHAINS:
            if flags & _HAS_ATTRIBUTES:
                attributes = self._attributes()
                if not chain.content:
                    chain.attributes = attributes
            name = self.read().name if flags & _HAS_TAG else ""
            chain.content.append((name, self._object(self._integer())))
            flags = self._integer()
        if last := self._object(flags):
            chain.content.append(("", last))
        return chain

    def _function_or_promise(self, flags: int) -> RValue:
        kind, first, second = _WITH_ENVIRONMENT[flags & 0xFF]
        attributes = self._attributes() if flags & _HAS_ATTRIBUTES else {}
        environment = self.read() if flags & _HAS_TAG else NULL
        parts = [(first, self.read()), (second, self.read()), ("environment", environment)]
        return RValue(kind, parts, attributes)

    def _environment(self) -> RValue:
        environment = self._remember(RValue("ENV"))
        _is_locked, _parent, frame, table = self._integer(), self.read(), self.read(), self.read()
        buckets = [frame, *(bucket for _, bucket in table.items())]
        environment.content = [variable for bucket in buckets for variable in bucket.items()]
        environment.attributes = self._attributes()
        return environment

    def _bytecode(self, shared: dict[int, RValue]) -> RValue:
        """The code that was compiled, which is the first of its constants."""
        _instructions = self.read()
        constants = []
        for _ in range(self._length()):
            code = self._integer()
            constants.append(self._bytecode(shared) if code == _BYTECODE else self._constant(code, shared))
        return constants[0] if constants else NULL

    def _constant(self, code: int, shared: dict[int, RValue]) -> RValue:
        """Calls have a spelling of their own here, in which any cell may be shared."""
        parts: list[tuple[str, RValue]] = []
        # Each cell that must be a value of its own, with its place in `parts`.
        starts: list[tuple[RValue, int]] = []
        while code in _CELLS or code == _SHARED:
            number = None
            if code == _SHARED:
                number, code = self._integer(), self._integer()
            cell = RValue(_CELLS[code], (), self._attributes() if code in _CELLS_WITH_ATTRIBUTES else {})
            if number is not None:
                shared[number] = cell
            if number is not None or not parts:
                starts.append((cell, len(parts)))
            name = self.read().name
            parts.append((name, self._constant(self._integer(), shared)))
            code = self._integer()
        rest = shared[self._integer()] if code == _SHARED_AGAIN else self.read()
        if not parts:
            return rest
        parts += rest.items()
        for cell, start in starts:
            cell.content = parts[start:]
        return starts[0][0]
