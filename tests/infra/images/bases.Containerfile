# Stand-ins for Docker Hub's images, from Debian's packages, so that the checks need no registry.

FROM scratch AS debian
COPY debian /
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

FROM debian AS python
# Like the real one, it has no bytecode.
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv ca-certificates \
    && ln -s /usr/bin/python3 /usr/local/bin/python \
    && find /usr/lib/python3* -name '*.pyc' -delete
COPY authorities.pem /authorities.pem
ENV PIP_CERT=/authorities.pem NODE_EXTRA_CA_CERTS=/authorities.pem

FROM scratch AS node
COPY node /usr/local

FROM debian AS nginx
RUN apt-get update && apt-get install --yes --no-install-recommends nginx

FROM debian AS postgres
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends postgresql-15 \
    && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
COPY start-postgres /usr/local/bin/
ENV PATH=/usr/lib/postgresql/15/bin:$PATH PGDATA=/var/lib/postgresql/data
STOPSIGNAL SIGINT
CMD ["start-postgres"]
