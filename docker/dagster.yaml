telemetry:
  enabled: false
nux:
  enabled: false

storage:
  postgres:
    postgres_db:
      hostname: {env: PGHOST}
      port: {env: PGPORT}
      username: {env: PGUSER}
      password: {env: PGPASSWORD}
      db_name: dagster

concurrency:
  runs:
    max_concurrent_runs: 2
