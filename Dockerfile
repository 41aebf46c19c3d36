# One image for every service. TORCH=cuda adds the 3 GB that an NVIDIA GPU needs.
FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml constraints.txt README.md /source/
ARG TORCH=cpu
RUN test "$TORCH" = cuda || pip install --no-cache-dir --no-deps \
    --constraint /source/constraints.txt --index-url https://download.pytorch.org/whl/cpu torch
COPY nba_shots_dag /source/nba_shots_dag
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[cluster]'

# A new named volume takes its owner from the folder that it is mounted on.
RUN useradd --create-home --uid 1000 shots \
    && install --directory --owner shots /srv/home /srv/home/dagster /srv/artifacts
USER shots
WORKDIR /home/shots
CMD ["nba-shots", "--help"]
