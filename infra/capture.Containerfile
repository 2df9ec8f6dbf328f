# The capture service, with torch and bubblewrap. From the top of the checkout:
#   docker build --file infra/capture.Containerfile --tag layerdiff-capture .

# It must be Debian 12 or later, for bubblewrap 0.8.
ARG PYTHON_IMAGE=docker.io/library/python:3.11-slim-bookworm

FROM ${PYTHON_IMAGE} AS wheel
ARG PIP_INDEX_URL
WORKDIR /source
COPY . .
RUN python -m venv /builder \
    && /builder/bin/pip install --no-cache-dir --constraint requirements.txt hatchling \
    && LAYERDIFF_BUILD_CANVAS=false /builder/bin/hatchling build --target wheel

FROM ${PYTHON_IMAGE}
ARG PIP_INDEX_URL
# The base has no bytecode, and a read-only container cannot keep any. pip compiles the rest.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -r /var/lib/apt/lists/* \
    && python -m compileall -q -x '/(tests?|lib2to3|site-packages)/' \
        "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && python -m venv /opt/layerdiff \
    && useradd --uid 10002 --home-dir /tmp --shell /usr/sbin/nologin capture

# PyPI's torch brings several gigabytes of CUDA, which the sandbox cannot use.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ARG TORCH=torch==2.13.0
# Its dependencies come from the usual index, which has the pinned releases.
RUN /opt/layerdiff/bin/pip install --no-cache-dir --no-deps --index-url "$TORCH_INDEX" $TORCH

# What the models import, such as "timm einops". The sandbox cannot download anything.
ARG MODEL_PACKAGES
# Not mounted: Buildah would reuse the next layer, and so the old code, after the wheel has changed.
COPY --from=wheel /source/requirements.txt /source/dist/*.whl /opt/wheel/
RUN /opt/layerdiff/bin/pip install --no-cache-dir --constraint /opt/wheel/requirements.txt \
    /opt/wheel/*.whl $TORCH $MODEL_PACKAGES
COPY infra/healthcheck.py /opt/healthcheck.py

ENV PATH=/opt/layerdiff/bin:$PATH
# Not the portal's user, as the kernel keeps some limits and keys for each user of the host.
USER 10002:10002
EXPOSE 8766
# Without a sandbox it is still healthy, since it infers shapes. The check's output says why not.
HEALTHCHECK --interval=30s --timeout=20s --start-period=60s \
    CMD ["python", "-I", "/opt/healthcheck.py", "8766", "/healthz"]
ENTRYPOINT ["layerdiff"]
CMD ["capture-service", "--host", "0.0.0.0"]
