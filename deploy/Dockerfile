# From the repository's root:
#
#   docker build -f deploy/Dockerfile --target slim -t negfocus:slim .    # annotates on CPUs
#   docker build -f deploy/Dockerfile --target cpu -t negfocus:cpu .      # retrains too
#   docker build -f deploy/Dockerfile --target cuda -t negfocus:cuda .    # does both on a GPU
FROM python:3.11-slim AS base
ENV PIP_NO_CACHE_DIR=1 DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false NEGFOCUS_REGISTRY=/data/models
# Dask's own setting makes glibc map every tensor afresh.
ENV DASK_DISTRIBUTED__NANNY__PRE_SPAWN_ENVIRON__MALLOC_TRIM_THRESHOLD_=268435456 MALLOC_MMAP_THRESHOLD_=33554432
RUN useradd --create-home --uid 1000 negfocus && install -d -o negfocus /data /home/negfocus/.prefect
COPY requirements.lock /src/
WORKDIR /data
CMD ["negfocus", "--help"]

FROM base AS slim
COPY . /src
RUN pip install --constraint /src/requirements.lock /src
USER negfocus

# torch's default Linux wheel brings the CUDA libraries. The host supplies only the driver.
FROM base AS cuda
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY . /src
RUN pip install --constraint /src/requirements.lock '/src[gpu,train]'
USER negfocus

FROM base AS cpu
RUN pip install --no-deps --constraint /src/requirements.lock --index-url https://download.pytorch.org/whl/cpu torch
COPY . /src
RUN pip install --constraint /src/requirements.lock '/src[train]'
USER negfocus
