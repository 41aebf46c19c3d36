load_from:
  - grpc_server:
      host: {env: NBA_SHOTS_CODE_HOST}
      port: {env: NBA_SHOTS_CODE_PORT}
      location_name: nba_shots_dag
