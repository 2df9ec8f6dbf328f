"""What the constructor of a torch layer leaves on the module, said without torch.

Which options a layer keeps as attributes is generated data. The rules here add what is computed:
weights, submodules, normalised options, and the checks that make a constructor raise.
"""

from layerdiff.catalog.lookup import attribute_names, buffer_names
from layerdiff.catalog.members.construction import members
from layerdiff.catalog.members.records import UNKNOWN_DTYPE, Clone, Inner, Member, Rejected, Weight

__all__ = [
    "UNKNOWN_DTYPE",
    "Clone",
    "Inner",
    "Member",
    "Rejected",
    "Weight",
    "attribute_names",
    "buffer_names",
    "members",
]
