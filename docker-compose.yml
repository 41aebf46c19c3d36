# Dagster on Postgres, MLflow and a Dask cluster, over one shared home. See docs/deployment.md.
name: nba-shots

x-environment: &environment
  DAGSTER_HOME: /srv/home/dagster
  NBA_SHOTS_HOME: /srv/home
  NBA_SHOTS_DATA: /srv/data
  NBA_SHOTS_DASK: tcp://scheduler:8786
  NBA_SHOTS_MLFLOW: http://mlflow:5050
  NBA_SHOTS_MLFLOW_LINK: http://127.0.0.1:5050
  NBA_SHOTS_CODE_HOST: code
  NBA_SHOTS_CODE_PORT: "4000"
  MLFLOW_DISABLE_TELEMETRY: "true"
  MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false"
  PGHOST: postgres
  PGPORT: "5432"
  PGUSER: shots
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for Postgres}

# Two containers that fill a new volume at once can fail (moby/moby#43068), so every service with
# `home` waits for the webserver.
x-service: &service
  build: .
  init: true
  restart: unless-stopped
  environment: *environment
  volumes:
    - home:/srv/home
    - ${NBA_SHOTS_DATA:?name the data folder}:/srv/data:ro
    - ./docker/dagster.yaml:/srv/home/dagster/dagster.yaml:ro
    - ./docker/workspace.yaml:/srv/home/dagster/workspace.yaml:ro

x-patience: &patience
  interval: 20s
  timeout: 20s
  start_period: 2m

# Runs start here, so this is where training finds a GPU.
x-code: &code
  <<: *service
  command: dagster api grpc --module-name nba_shots_dag.definitions --host 0.0.0.0 --port 4000
  depends_on:
    webserver: {condition: service_healthy}
    mlflow: {condition: service_healthy}
    scheduler: {condition: service_healthy}
  healthcheck:
    <<: *patience
    test: dagster api grpc-health-check --host 127.0.0.1 --port 4000

services:
  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: shots
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for Postgres}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./docker/databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *patience
      test: pg_isready --host 127.0.0.1 --username shots

  mlflow:
    <<: *service
    command: >-
      mlflow server --host 0.0.0.0 --port 5050 --workers 1
      --allowed-hosts mlflow:5050,127.0.0.1:5050,localhost:5050
      --backend-store-uri postgresql+psycopg2:///mlflow --artifacts-destination /srv/artifacts
    volumes:
      - artifacts:/srv/artifacts
    ports: ["127.0.0.1:5050:5050"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:5050/health')"

  scheduler:
    <<: *service
    command: dask scheduler --host 0.0.0.0 --port 8786 --no-dashboard --dashboard-address 0.0.0.0:8787
    volumes: []
    healthcheck:
      <<: *patience
      test: python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:8787/health')"

  # Add more with `docker compose up --scale worker=8`. Each takes one core.
  worker:
    <<: *service
    command: dask worker tcp://scheduler:8786 --nthreads 1 --memory-limit 0 --no-dashboard --dashboard-address 0.0.0.0:8790
    environment:
      <<: *environment
      OMP_NUM_THREADS: "1"
      OPENBLAS_NUM_THREADS: "1"
    deploy:
      replicas: 2
    depends_on:
      webserver: {condition: service_started}
      scheduler: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:8790/health')"

  code: *code

  # Takes the place of `code`: `docker compose --profile gpu up --scale code=0`.
  code-gpu:
    <<: *code
    profiles: [gpu]
    build:
      context: .
      args: {TORCH: cuda}
    networks:
      default:
        aliases: [code]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  webserver:
    <<: *service
    command: dagster-webserver --workspace /srv/home/dagster/workspace.yaml --host 0.0.0.0 --port 3000
    ports: ["127.0.0.1:3000:3000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:3000/server_info')"

  daemon:
    <<: *service
    command: dagster-daemon run --workspace /srv/home/dagster/workspace.yaml
    depends_on:
      # The webserver makes Dagster's tables, which two services must not do at once.
      webserver: {condition: service_healthy}
    healthcheck:
      <<: *patience
      test: dagster-daemon liveness-check

volumes:
  home:
  artifacts:
  postgres:
