"""Print what the kernel says of this container's ways out, as JSON. Nothing is sent anywhere."""

import json
import os
from pathlib import Path

INTERFACE_IS_UP = 0x1


def rows(table: str) -> list[list[str]]:
    path = Path(table)
    return [line.split() for line in path.read_text().splitlines()] if path.exists() else []


if __name__ == "__main__":
    flags = Path("/sys/class/net").glob("*/flags")
    status = {row[0]: row[-1] for row in rows("/proc/1/status")}
    routed = [row[0] for row in rows("/proc/net/route")[1:]] + [
        row[-1] for row in rows("/proc/net/ipv6_route")
    ]
    seal = {
        "interfaces": sorted(
            each.parent.name for each in flags if int(each.read_text(), 16) & INTERFACE_IS_UP
        ),
        "routes_out": sorted(set(routed) - {"lo"}),
        "has_capabilities": int(status["CapBnd:"], 16) != 0,
        "is_root": status["Uid:"] == "0",
        "is_writable": not os.statvfs("/").f_flag & os.ST_RDONLY,
    }
    print(json.dumps(seal))
