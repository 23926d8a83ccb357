# A cluster on one machine. It starts only with four passwords in .env: see docs/cluster.md.
name: unchart

x-unchart: &unchart
  image: unchart:cpu
  pull_policy: never # `migrate` builds it for all: builds of one tag at once can collide
  init: true
  environment: &settings
    UNCHART_DATABASE_URL: postgresql://unchart:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/unchart
    UNCHART_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    UNCHART_STORAGE_URL: s3://unchart/images
    AWS_ENDPOINT_URL: http://s3:8333
    AWS_ACCESS_KEY_ID: unchart
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in .env}
    AWS_DEFAULT_REGION: us-east-1

x-worker: &worker
  <<: *unchart
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
    s3: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 9464), 3)"]
    interval: 30s
    start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: unchart
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server that sets up a new volume does not listen on.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, unchart]
      interval: 5s
      start_period: 60s

  postgres-role: # takes the superuser's rights away from the role that unchart uses
    image: postgres:17
    command: [psql, -h, postgres, -p, "5432", -U, unchart, -d, unchart, -f, /postgres-role.sql]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["./deploy/postgres-role.sql:/postgres-role.sql:ro,z"]
    depends_on:
      postgres: { condition: service_healthy }

  redis: # holds nothing that needs to outlive it
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD, sh, -c, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

  seaweedfs: # on no network: only its S3 port asks for a password, and that cannot be opened alone
    image: chrislusf/seaweedfs:4.18
    network_mode: none
    restart: unless-stopped
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -s3
      - -s3.localSocket=/data/s3.sock
      - -s3.port=8334
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: unchart
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in .env}
    volumes: ["seaweedfs:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8334/healthz"]
      interval: 5s
      start_period: 60s

  s3: # puts SeaweedFS's S3 socket, and nothing else of it, on the network
    image: alpine/socat:1.8.0.0
    restart: unless-stopped
    command: ["TCP4-LISTEN:8333,bind=0.0.0.0,fork,reuseaddr,nodelay,backlog=256", "UNIX-CONNECT:/data/s3.sock"]
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["seaweedfs:/data:ro"]
    depends_on:
      seaweedfs: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s

  migrate:
    <<: *unchart
    pull_policy: build
    build: { context: ., dockerfile: deploy/Dockerfile, target: cpu }
    command: [db, upgrade]
    depends_on:
      postgres-role: { condition: service_completed_successfully }

  gpu-worker: # the networks, on this machine's CPU cores
    <<: *worker
    command: [worker, --queues, gpu, --concurrency, "${READERS:-2}", --metrics-host, 0.0.0.0, --metrics-port, "9464"]

  cpu-worker:
    <<: *worker
    command: [worker, --queues, cpu, --concurrency, "2", --metrics-host, 0.0.0.0, --metrics-port, "9464"]

  cuda-worker:
    <<: *worker
    profiles: [gpu]
    image: unchart:cuda
    pull_policy: build
    build: { context: ., dockerfile: deploy/Dockerfile, target: cuda }
    command: [worker, --queues, gpu, --concurrency, "4", --metrics-host, 0.0.0.0, --metrics-port, "9464"]
    environment:
      <<: *settings
      UNCHART_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  web:
    <<: *worker
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      UNCHART_SECRET: ${UNCHART_SECRET:?set it in .env}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8000), 3)"]
      interval: 30s
      start_period: 60s

  unchart: # for one command at a time: docker compose run --rm unchart status
    <<: *unchart
    profiles: [command]

volumes:
  postgres:
  seaweedfs:
