# The server and the worker, without torch. From the top of the checkout:
#   docker build --file infra/portal.Containerfile --tag layerdiff-portal .

# Both must be Debian, with their programs in /usr/local.
ARG PYTHON_IMAGE=docker.io/library/python:3.11-slim-bookworm
ARG NODE_IMAGE=docker.io/library/node:22-bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${PYTHON_IMAGE} AS wheel
ARG PIP_INDEX_URL
ARG NPM_CONFIG_REGISTRY
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
WORKDIR /source
COPY . .
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
    && python -m venv /builder \
    && /builder/bin/pip install --no-cache-dir --constraint requirements.txt hatchling \
    && /builder/bin/hatchling build --target wheel

FROM ${PYTHON_IMAGE}
ARG PIP_INDEX_URL
# The base has no bytecode, and a read-only container cannot keep any. pip compiles the rest.
RUN python -m compileall -q -x '/(tests?|lib2to3|site-packages)/' \
        "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')" \
    && python -m venv /opt/layerdiff \
    && useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin layerdiff \
    && install -d -o layerdiff -g layerdiff -m 700 /data
# Not mounted: Buildah would reuse the next layer, and so the old code, after the wheel has changed.
COPY --from=wheel /source/requirements.txt /source/dist/*.whl /opt/wheel/
RUN /opt/layerdiff/bin/pip install --no-cache-dir --constraint /opt/wheel/requirements.txt \
    /opt/wheel/*.whl
COPY infra/healthcheck.py /opt/healthcheck.py

ENV PATH=/opt/layerdiff/bin:$PATH \
    LAYERDIFF_DATA=/data \
    LAYERDIFF_CACHE_DIR=/data/cache
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-I", "/opt/healthcheck.py", "8765", "/readyz"]
ENTRYPOINT ["layerdiff"]
# On any address but loopback, everyone must sign in.
CMD ["serve", "--host", "0.0.0.0"]
