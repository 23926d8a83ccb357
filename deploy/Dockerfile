# From the repository's root:
#   docker build -f deploy/Dockerfile --target cpu -t unchart:cpu .
#   docker build -f deploy/Dockerfile --target cuda -t unchart:cuda .
FROM python:3.11-slim-bookworm AS base
# Add Debian's tesseract-ocr-CODE package for each language that --language will name.
ARG TESSERACT="tesseract-ocr tesseract-ocr-rus"
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-dejavu-core $TESSERACT \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=type=bind,target=/src pip install --no-cache-dir -c /src/constraints.txt /src
RUN useradd --uid 10001 --create-home unchart
WORKDIR /home/unchart
ENTRYPOINT ["unchart"]

FROM base AS cuda
# Both packages own the module `onnxruntime`, so one replaces the other. The extras bring the
# CUDA libraries, and the container runtime the driver.
RUN version=$(python -c "import importlib.metadata as m; print(m.version('onnxruntime'))") \
    && pip uninstall -y onnxruntime \
    && pip install --no-cache-dir "onnxruntime-gpu[cuda,cudnn]==$version" \
    && ls -d /usr/local/lib/python3.11/site-packages/nvidia/*/lib > /etc/ld.so.conf.d/cuda.conf \
    && ldconfig
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001

FROM base AS cpu
USER 10001
