"""Which step each live tensor came from. Tensors are held weakly, so none outlives its use."""

import weakref
from dataclasses import dataclass, field, replace

import torch

from layerdiff.capture.recorder.regions import Region, overlap
from layerdiff.capture.recording import Slot, Step


@dataclass(slots=True, eq=False)
class Product:
    """One result of a step."""

    step: Step
    slot: Slot | None = None
    """None until it is known to leave the step, as most results inside a card never do."""


@dataclass(slots=True, eq=False)
class Memory:
    """What views of one another share."""

    storage: "weakref.ref[torch.UntypedStorage] | None"
    first: Product | None = None
    writes: list[tuple[Product, Region | None]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Known:
    """One tensor object."""

    tensor: "weakref.ref[torch.Tensor]"
    memory: Memory
    product: Product | None
    """None if it came from outside the call and was not written to."""
    writes_seen: int
    """How many writes to its memory `product` accounts for."""
    viewed: "Known | None" = None
    is_outside: bool = False


class Flow:
    def __init__(self) -> None:
        self._tensors: dict[int, Known] = {}
        self._memories: dict[int, Memory] = {}

    def find(self, tensor: torch.Tensor) -> Known:
        known = self._tensors.get(id(tensor))
        if known and known.tensor() is tensor:
            return known
        if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
            return self.find(torch._C._functorch.get_unwrapped(tensor))
        # Subclassing and `nn.Parameter` make a new object over old memory, with no operator.
        memory = self._memory(tensor)
        return self._add(
            Known(weakref.ref(tensor), memory, memory.first, 0, None, not memory.first)
        )

    def is_new(self, tensor: torch.Tensor) -> bool:
        """Whether nothing has been seen of it, or of its memory."""
        known = self._tensors.get(id(tensor))
        return not (known and known.tensor() is tensor) and not self._memory(tensor).first

    def note_result(self, tensor: torch.Tensor, step: Step, viewed: Known | None) -> None:
        """`viewed` is the first operand, which the result may be a view of."""
        memory, product = self._memory(tensor), Product(step)
        if viewed is None or viewed.memory is not memory:
            viewed = None
            memory.first = memory.first or product
        self._add(Known(weakref.ref(tensor), memory, product, len(memory.writes), viewed))

    def note_alias(self, alias: torch.Tensor, known: Known) -> None:
        """The same contents under another object, which no card stands for."""
        self._add(replace(known, tensor=weakref.ref(alias), viewed=known))

    def note_write(self, tensor: torch.Tensor, step: Step, changes_values: bool) -> None:
        known, product = self.find(tensor), Product(step)
        known.product, writes = product, known.memory.writes
        if not changes_values:
            known.writes_seen = len(writes)
            return
        # A view that is up to date hands on all that is known of what it was taken from. So the
        # write may stand for that too, and a loop that fills a tensor is a chain, not a mesh.
        holder = known.viewed if known.writes_seen == len(writes) else None
        writes.append((product, _region(tensor)))
        known.writes_seen = len(writes)
        while holder:
            holder.product, holder.writes_seen = product, len(writes)
            holder = holder.viewed

    def later_writes(self, known: Known, tensor: torch.Tensor) -> list[Product]:
        """What changed its elements through other views, since its own product."""
        writes = known.memory.writes[known.writes_seen :]
        own = _region(tensor) if writes else None
        return [product for product, part in writes if not (own and part) or overlap(own, part)]

    def _add(self, known: Known) -> Known:
        self._tensors[id(known.tensor())] = known
        return known

    def _memory(self, tensor: torch.Tensor) -> Memory:
        storage = storage_of(tensor)
        if storage is None:
            return Memory(None)
        memory = self._memories.get(id(storage))
        if not (memory and memory.storage and memory.storage() is storage):
            memory = self._memories[id(storage)] = Memory(weakref.ref(storage))
        return memory


def storage_of(tensor: torch.Tensor) -> torch.UntypedStorage | None:
    """Sparse, MKL-DNN and lazy tensors have none."""
    try:
        return tensor.untyped_storage()
    except (RuntimeError, ValueError):
        return None


def _region(tensor: torch.Tensor) -> Region | None:
    if tensor.layout is not torch.strided or tensor.is_nested:
        return None
    width = tensor.element_size()
    strides = (stride * width for stride in tensor.stride())
    return Region(tensor.storage_offset() * width, (*tensor.shape, width), (*strides, 1))
