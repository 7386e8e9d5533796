"""Refuse work that cannot fit in memory. Linux would grant the allocation and kill the process once it was used."""

import os

# Where each cgroup version is mounted, its files for the limit and the usage, and its prefix for the statistics.
_CGROUP_V1 = ("sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_")
_CGROUP_V2 = ("sys/fs/cgroup", "memory.max", "memory.current", "")
# Linux frees these before it refuses memory. The last holds directory entries and inodes; only version 2 lists it.
_CACHES = ("active_file", "inactive_file", "slab_reclaimable")


def require_memory(size: int) -> None:
    """Raise MemoryError unless `size` more bytes are available. The kernels ask through common/guard.pxd."""
    room, source = min(headrooms(), default=(size, ""))
    if size > room:
        needed, left = -(-size // 2**20), max(room, 0) // 2**20  # rounded up and down, so that they always differ
        raise MemoryError(f"not enough memory: {needed:,} MiB needed, but {source} leaves {left:,} MiB")


def headrooms(root: str = "/") -> list[tuple[int, str]]:
    """The bytes left under each limit that this system reports, with the limit's name."""
    found = [(room, "the cgroup limit") for room in _cgroup_headrooms(root)]
    if (available := _number(root, "proc/meminfo", "MemAvailable:")) is not None:
        found.append((available * 1024, "the system"))
    if (limit := _number(root, "proc/self/limits", "Max address space")) is not None:
        found.append((limit - (_number(root, "proc/self/status", "VmSize:") or 0) * 1024, "RLIMIT_AS"))
    return found


def _cgroup_headrooms(root: str) -> list[int]:
    found = []
    for line in _lines(root, "proc/self/cgroup"):
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        mount, limit_file, usage_file, prefix = _CGROUP_V1 if controllers else _CGROUP_V2
        names = [name for name in group.split("/") if name]
        for depth in range(len(names) + 1):  # an ancestor's limit binds too
            folder = os.path.join(root, mount, *names[:depth])
            if (limit := _number(folder, limit_file)) is not None:
                cache = sum(_number(folder, "memory.stat", f"{prefix}{name} ") or 0 for name in _CACHES)
                found.append(limit - (_number(folder, usage_file) or 0) + cache)
    return found


def _number(folder: str, name: str, label: str = "") -> int | None:
    """The number that follows `label` in a file; None if there is no such file, or a word like "max" instead."""
    for line in _lines(folder, name):
        if line.startswith(label):
            word = line[len(label) :].strip().partition(" ")[0]
            return int(word) if word.isdigit() else None
    return None


def _lines(folder: str, name: str) -> list[str]:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return [os.fsdecode(line) for line in file.read().splitlines()]
    except OSError:
        return []
