telemetry:
  enabled: false
nux:
  enabled: false

# Runs of one home take turns, and each uses every core. A second one starts up while it waits.
concurrency:
  runs:
    max_concurrent_runs: 2

# Capturing standard output would take the terminal from the command's progress bars.
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  sensor:
    purge_after_days:
      skipped: 1
