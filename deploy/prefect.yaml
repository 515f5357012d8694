# The same deployments as `negfocus serve`, for a work pool whose workers have negfocus installed:
#
#   prefect work-pool create negfocus --type process
#   NEGFOCUS_INPUT=/data/news NEGFOCUS_OUT=/data/negations prefect deploy --all --prefect-file deploy/prefect.yaml
#   prefect worker start --pool negfocus
#
# Start the server with the setting below. Without it, a restart during a run blocks every later one.
#
#   PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE=prefect.server.concurrency.lease_storage.filesystem
name: negfocus

# The code is installed, so there is none to fetch.
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

deployments:
  - name: nightly
    entrypoint: negfocus_flows.annotate.flow.annotate_corpus
    work_pool:
      name: negfocus
    concurrency_limit: &one_at_a_time
      limit: 1
      collision_strategy: ENQUEUE
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    parameters:
      inputs: "{{ $NEGFOCUS_INPUT }}"
      out: "{{ $NEGFOCUS_OUT }}"
      scheduler: "{{ $NEGFOCUS_SCHEDULER }}" # unset, each run starts a local cluster

  - name: manual
    entrypoint: negfocus_flows.retrain.retrain
    work_pool:
      name: negfocus
    concurrency_limit: *one_at_a_time
    parameters:
      scheduler: "{{ $NEGFOCUS_SCHEDULER }}"
