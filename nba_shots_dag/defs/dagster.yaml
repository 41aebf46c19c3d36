telemetry:
  enabled: false
nux:
  enabled: false

# Each run uses every core. A second one works on the other branch, or starts up while it waits.
concurrency:
  runs:
    max_concurrent_runs: 2

# Capturing standard output would take the terminal from the command's progress bars.
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

event_log_storage:
  module: nba_shots_dag.defs.event_log
  class: PooledEventLog
  config:
    base_dir: {env: DAGSTER_HOME}

retention:
  sensor:
    purge_after_days:
      skipped: 1
