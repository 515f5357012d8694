# Annotates $NEGFOCUS_DATA/news into $NEGFOCUS_DATA/negations every night. The folder must be writable by user 1000.
#
#   NEGFOCUS_DATA=/srv/negfocus docker compose -f deploy/compose.yaml up --build    # add --profile gpu for a GPU worker
name: negfocus

x-negfocus: &negfocus
  build: { context: .., dockerfile: deploy/Dockerfile, target: cpu }
  init: true
  restart: unless-stopped
  environment:
    PREFECT_API_URL: http://server:4200/api
    NEGFOCUS_INPUT: /data/news
    NEGFOCUS_OUT: /data/negations
    NEGFOCUS_SCHEDULER: tcp://scheduler:8786
  volumes:
    - ${NEGFOCUS_DATA:?name the folder that holds news/}:/data

services:
  server:
    <<: *negfocus
    command: prefect server start --host 0.0.0.0
    environment:
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /home/negfocus/ui
    ports:
      - 127.0.0.1:4200:4200
    volumes:
      - prefect:/home/negfocus/.prefect
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:4200/api/health')"]
      interval: 5s
      retries: 30

  worker:
    <<: *negfocus
    command:
      - sh
      - -ec
      - |
        prefect work-pool create negfocus --type process --overwrite
        prefect --no-prompt deploy --all --prefect-file /src/deploy/prefect.yaml
        exec prefect worker start --pool negfocus
    depends_on:
      server: { condition: service_healthy }

  scheduler:
    <<: *negfocus
    command: dask scheduler --host 0.0.0.0 --no-dashboard

  cpu-worker:
    <<: *negfocus
    command: dask worker tcp://scheduler:8786 --nworkers ${NEGFOCUS_CPU_WORKERS:-2} --nthreads 1
    depends_on: [scheduler]

  # One service for each card: a resource is only a label, and device_ids does the pinning.
  gpu-worker:
    <<: *negfocus
    profiles: [gpu]
    build: { context: .., dockerfile: deploy/Dockerfile, target: cuda }
    command: dask worker tcp://scheduler:8786 --nworkers 1 --nthreads 1 --resources GPU=1
    depends_on: [scheduler]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, device_ids: ["0"], capabilities: [gpu] }

volumes:
  prefect:
