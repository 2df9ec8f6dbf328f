# The portal in one container, on SQLite, at http://localhost:8765. See ../docs/containers.md.
name: layerdiff-sqlite

services:
  portal:
    image: localhost/layerdiff-portal
    pull_policy: never
    build:
      context: ..
      dockerfile: infra/portal.Containerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 35s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: ["/tmp:mode=1777,size=1g"]
    env_file: [{ path: .env, required: false }]
    environment:
      LAYERDIFF_PUBLIC_URL: ${LAYERDIFF_PUBLIC_URL:-http://localhost:8765}
    # Plain HTTP, so only for this machine or a proxy on it.
    ports: ["127.0.0.1:8765:8765"]
    volumes: [data:/data]

volumes:
  # The store and its secret key.
  data:
