# Annotates $NEGFOCUS_DATA/news into $NEGFOCUS_DATA/negations every night. The folder must be writable by user 1000.
#
#   NEGFOCUS_DATA=/srv/negfocus docker compose -f deploy/compose.yaml up --build    # add --profile gpu for a GPU worker
#
# Optional: NEGFOCUS_NOTIFY, NEGFOCUS_CRON, NEGFOCUS_TIMEZONE and NEGFOCUS_CPU_WORKERS.
name: negfocus

x-environment: &environment
  PREFECT_API_URL: http://server:4200/api
  # Docker hands its proxy settings to every container, and these talk among themselves.
  NO_PROXY: &no_proxy server,scheduler,localhost,127.0.0.1,${NO_PROXY:-}
  no_proxy: *no_proxy

x-negfocus: &negfocus
  build: { context: .., dockerfile: deploy/Dockerfile, target: cpu }
  init: true
  restart: unless-stopped
  environment: *environment
  volumes:
    - ${NEGFOCUS_DATA:?name the folder that holds news/}:/data

services:
  server:
    <<: *negfocus
    command: prefect server start --host 0.0.0.0 --port 4200
    environment:
      <<: *environment
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/negfocus/ui
      # By default a lease is kept in memory and its slot in the database, so a restart leaves the slot taken.
      PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE: prefect.server.concurrency.lease_storage.filesystem
    ports:
      - 127.0.0.1:4200:4200
    volumes:
      - prefect:/home/negfocus/.prefect
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      retries: 60

  # Starts each run, frees the slot of one that died, and notifies.
  worker:
    <<: *negfocus
    command: >-
      negfocus serve --input /data/news --out /data/negations --scheduler tcp://scheduler:8786
      --cron "${NEGFOCUS_CRON:-0 2 * * *}" --timezone ${NEGFOCUS_TIMEZONE:-UTC}
    environment:
      <<: *environment
      NEGFOCUS_NOTIFY: ${NEGFOCUS_NOTIFY:-}
    stop_grace_period: 1m
    depends_on:
      server: { condition: service_healthy }

  scheduler:
    <<: *negfocus
    command: dask scheduler --host 0.0.0.0 --port 8786 --no-dashboard

  cpu-worker:
    <<: *negfocus
    command: dask worker tcp://scheduler:8786 --nworkers ${NEGFOCUS_CPU_WORKERS:-2} --nthreads 1 --memory-limit 3GB
    depends_on: [scheduler]

  # One service for each card: a resource is only a label, and device_ids does the pinning.
  gpu-worker:
    <<: *negfocus
    profiles: [gpu]
    build: { context: .., dockerfile: deploy/Dockerfile, target: cuda }
    command: dask worker tcp://scheduler:8786 --nworkers 1 --nthreads 1 --memory-limit 8GB --resources GPU=1
    depends_on: [scheduler]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, device_ids: ["0"], capabilities: [gpu] }

volumes:
  prefect:
