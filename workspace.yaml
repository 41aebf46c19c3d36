load_from:
  - python_module:
      module_name: nba_shots_dag.definitions
