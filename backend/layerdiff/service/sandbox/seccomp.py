"""A filter for the system calls that reach past a namespace, or past the limit on memory."""

import errno
import platform
import struct

from layerdiff.service.refusals import NoSandbox

_MACHINES = "x86_64", "aarch64"
# These pairs are in the order of the machines.
_ARCHITECTURES = 0xC000003E, 0xC00000B7
_SOCKET = 41, 198
_DENIED = {
    # The keyrings are those of the service's user.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # These hold memory that belongs to no process.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # It makes calls that no filter sees.
    "io_uring_setup": (425, 425),
    # No model needs these, and they open much of the kernel.
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "ptrace": (101, 117),
    "syslog": (103, 116),
    "userfaultfd": (323, 282),
}
_FAMILIES = 1, 2, 10, 16
"""Unix, IPv4, IPv6 and netlink, which stay in the namespace. A virtual machine's vsock does not."""
_X32 = 0x40000000
"""The same calls again, under other numbers."""

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW = _RETURN, 0, 0, 0x7FFF0000
_DENY = _RETURN, 0, 0, 0x00050000 | errno.EPERM


def system_call_filter() -> bytes:
    """Classic BPF. A step is its code, how many to skip if it holds and if not, and a value."""
    if platform.machine() not in _MACHINES:
        raise NoSandbox(f"the sandbox needs {' or '.join(_MACHINES)}, not {platform.machine()}")
    machine = _MACHINES.index(platform.machine())
    steps = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, _ARCHITECTURES[machine]), _DENY]
    steps += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32), _DENY]
    for numbers in _DENIED.values():
        steps += [(_IF_EQUAL, 0, 1, numbers[machine]), _DENY]
    steps += [(_IF_EQUAL, 1, 0, _SOCKET[machine]), _ALLOW, (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    for family in _FAMILIES:
        steps += [(_IF_EQUAL, 0, 1, family), _ALLOW]
    return b"".join(struct.pack("HBBI", *step) for step in [*steps, _DENY])
