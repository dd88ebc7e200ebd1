# No daemon runs, so a run that is launched stays in the queue.
cat >"$DATA/dagster.yaml" <<YAML
telemetry:
  enabled: false
run_coordinator:
  module: dagster.core.run_coordinator
  class: QueuedRunCoordinator
YAML
