# A line a step. For Kedro's own account of a run, set its loggers to INFO.
version: 1
disable_existing_loggers: false

formatters:
  brief:
    format: "%(asctime)s %(levelname)s %(message)s"
    datefmt: "%H:%M:%S"

handlers:
  console: &console
    class: logging.StreamHandler
    formatter: brief
    stream: ext://sys.stdout
  errors:
    <<: *console
    level: ERROR

loggers:
  bbselect: {level: INFO}
  kedro: {level: WARNING}
  # These two would repeat the error that ends a run.
  kedro.pipeline.node: {level: CRITICAL}
  kedro.runner.sequential_runner: {level: ERROR}
  # kedro-viz would warn at every partial run that its workflow view shows whole runs only.
  kedro_viz.integrations.kedro.run_hooks: {level: ERROR}
  # Dask resets its loggers' levels as it is imported.
  distributed: {handlers: [errors], propagate: false}

root:
  handlers: [console]
