"""Environment variables for a Ray cluster that speaks to nothing outside this machine."""

from pathlib import Path


def keep_ray_on_loopback(home: Path) -> dict[str, str]:
    """Without a cluster file Ray queries cloud metadata services, even with usage reports off."""
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return {"HOME": str(home), "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
