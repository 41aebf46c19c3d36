telemetry:
  enabled: false
nux:
  enabled: false

storage:
  postgres:
    postgres_db:
      scheme: postgresql+psycopg2  # The driver that dagster-postgres brings, not SQLAlchemy's default.
      hostname: {env: PGHOST}
      port: {env: PGPORT}
      username: {env: PGUSER}
      password: {env: PGPASSWORD}
      db_name: dagster

concurrency:
  runs:
    max_concurrent_runs: 2
