# A team's portal on PostgreSQL, behind a proxy with TLS. See ../docs/containers.md.
name: layerdiff

x-confined: &confined
  restart: unless-stopped
  # The portal takes up to 25 seconds.
  stop_grace_period: 35s
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: ["/tmp:mode=1777,size=1g"]
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-portal: &portal
  <<: *confined
  image: localhost/layerdiff-portal
  # The name is local. Never run what a registry has under it.
  pull_policy: never
  init: true
  # Any other setting, such as those of single sign-on.
  env_file: .env
  depends_on:
    database: { condition: service_healthy }

x-portal-settings: &portal-settings
  LAYERDIFF_PUBLIC_URL: ${LAYERDIFF_PUBLIC_URL:?set it in .env}
  LAYERDIFF_SECRET_KEY: ${LAYERDIFF_SECRET_KEY:?set it in .env}
  LAYERDIFF_DATABASE_URL: postgresql://layerdiff:${POSTGRES_PASSWORD:?set it in .env}@database/layerdiff
  LAYERDIFF_CAPTURE_URL: http://capture:8766
  LAYERDIFF_LOG_FORMAT: ${LAYERDIFF_LOG_FORMAT:-json}

services:
  proxy:
    <<: *confined
    image: ${NGINX_IMAGE:-docker.io/library/nginx:stable}
    user: "101:101"
    # The image's own entrypoint edits files under /etc.
    entrypoint: [nginx, -e, stderr, -g, daemon off;]
    command: []
    ports: ["${HTTPS_PORT:-443}:8443", "${HTTP_PORT:-80}:8080"]
    volumes:
      - ./nginx.conf:/etc/nginx/nginx.conf:ro,z
      - ./tls:/etc/nginx/tls:ro,z
    networks: [front]
    depends_on:
      # nginx looks the name up once, and a new container may have another address.
      api: { condition: service_healthy, restart: true }

  api:
    <<: *portal
    build:
      context: ..
      dockerfile: infra/portal.Containerfile
    command: [serve, --team, --no-worker, --host, 0.0.0.0]
    environment:
      <<: *portal-settings
      # Without it, all visitors would have the proxy's address, and share its rate limits.
      FORWARDED_ALLOW_IPS: &front-subnet ${FRONT_SUBNET:-172.29.87.0/24}
    volumes: [api-data:/data]
    # It reaches forges and the provider of single sign-on through `front`.
    networks: [front, database, capture]

  worker:
    <<: *portal
    # The port serves only health and metrics.
    command: [worker, --host, 0.0.0.0, --port, "8765"]
    environment: *portal-settings
    volumes: [worker-data:/data]
    networks: [outside, database, capture]

  database:
    <<: *confined
    image: ${POSTGRES_IMAGE:-docker.io/library/postgres:17}
    user: postgres
    environment:
      POSTGRES_USER: layerdiff
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    shm_size: 256m
    volumes:
      - database:/var/lib/postgresql/data
      # For its socket. Podman would make a tmpfs here writable by root alone.
      - /var/run/postgresql
    networks: [database]
    healthcheck:
      # Over TCP, as the first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, layerdiff]
      interval: 5s
      start_period: 60s

  # As it is, it infers shapes. To record models too, add compose.sandbox.yaml.
  capture:
    <<: *confined
    image: localhost/layerdiff-capture
    pull_policy: never
    build:
      context: ..
      dockerfile: infra/capture.Containerfile
      args: [TORCH, TORCH_INDEX, MODEL_PACKAGES]
    init: true
    # Named one by one, since .env holds secrets.
    environment:
      LAYERDIFF_LOG_FORMAT: ${LAYERDIFF_LOG_FORMAT:-json}
      LAYERDIFF_CAPTURE_SECONDS:
      LAYERDIFF_CAPTURE_MEMORY_MB:
      LAYERDIFF_CAPTURE_PROCESSES:
      LAYERDIFF_CAPTURE_OUTPUT_MB:
      LAYERDIFF_CAPTURE_SCRATCH_MB:
      LAYERDIFF_CAPTURE_AT_ONCE:
      LAYERDIFF_CAPTURE_WAITING:
    networks: [capture]

networks:
  front:
    ipam:
      config: [subnet: *front-subnet]
  outside:
  database:
    internal: true
  capture:
    internal: true

volumes:
  database:
  # Mirrors and caches, which are safe to delete.
  api-data:
  worker-data:
